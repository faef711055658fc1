/** The demo's regulators and companies. Every name is invented. */
import { areaList } from '@vant/area-data';
import { isNil, times } from 'lodash-es';
import { dayOf, shiftDay } from '../../../engine/schema/calendar.ts';
import { SetupError } from '../../../engine/server/errors.ts';
import { APPROVAL, VEHICLE } from '../../../plugins/archive/codes.ts';
import { positionInDistrict } from '../china/boundaries.ts';
import { generateCreditCode } from '../china/credit-codes.ts';
import city from '../city.json';
import type { DemoContext } from '../context.ts';
import { SeededRandom } from '../random.ts';

export interface Unit {
  id: number;
  name: string;
  divisionCode: string;
}

export interface UserUnit extends Unit {
  partyCode: string;
}

export interface Station extends Unit {
  stationType: number;
  regulatorName: string;
  institution: Unit;
  operators: string[];
  /** Its share of the city's cylinders. */
  weight: number;
  /** How often it lets an inspection lapse. */
  lapseRate: number;
}

export interface Units {
  /** The city's, then the districts', with the two home districts first. */
  regulators: Unit[];
  stations: Station[];
  institutions: Unit[];
  departments: UserUnit[];
  vendorIds: number[];
  /** The city's name, as it begins the names of companies. */
  namePrefix: string;
  /** Set by the insurance module's step. */
  insurerId?: number;
}

const BRANDS = [
  '示范',
  '样板',
  '模拟',
  '虚构',
  '演练',
  '范例',
  '假想',
  '试制',
  '拟真',
  '仿照',
  '比方',
  '例证',
];
const TRADES = ['液化气有限公司', '工业气体有限公司', '车用燃气加气站'];
const MEDIA = ['液化石油气', '氧气、氮气、氩气、二氧化碳、液氧', '压缩天然气、液化天然气'];
const FLEETS = ['出租汽车有限公司', '公共交通有限公司', '物流运输有限公司'];

/** Each institution's scope, and the days that its approval has left. The last two have no work. */
const APPROVALS = [
  { approvalScope: '1234', days: 1100 },
  { approvalScope: '123', days: 640 },
  { approvalScope: '123', days: 70 },
  { approvalScope: '12', days: -45 },
  { approvalScope: '1', isValid: false },
];
const ACTIVE_INSTITUTIONS = 3;

/**
 * Maps a station's index to the days left on its licence, or to null if it has no expiry. Every demo has these cases.
 */
const LICENCES: Record<number, number | null> = { 32: -2, 33: null, 34: 25 };

async function addRegulators(
  { add, random }: DemoContext,
  region: string,
  cityName: string,
): Promise<(Unit & { divisionName: string })[]> {
  const rank = (code: string): number => city.homeDistricts.indexOf(code) + 1 || 9;
  const districts = Object.entries(areaList.county_list)
    .filter(([code]) => code.startsWith(region.slice(0, 4)))
    .sort(([a], [b]) => rank(a) - rank(b));
  const bureau = (
    divisionCode: string,
    divisionName: string,
    level: number,
    parentId?: number,
  ): Omit<Unit, 'id'> & { divisionName: string } => {
    const name = `${divisionName}市场监督管理局`;
    return Object.assign(
      { name, divisionCode, divisionName },
      { regulatorName: name, level, parentId, principal: random.person() },
    );
  };
  const top = await add('regulator', [bureau(region, cityName, 2)]);
  return [
    ...top,
    ...(await add(
      'regulator',
      districts.map(([code, name]) => bureau(code, name, 3, top[0]?.id)),
    )),
  ];
}

export async function addUnits(demo: DemoContext): Promise<Units> {
  const region = String(demo.context.catalog.region.code);
  const { add, random, now } = demo;
  const cityName = areaList.city_list[region];
  if (!cityName)
    throw new SetupError(
      `--region takes the six-digit code of a city, such as ${city.region}; "${region}" is not one.`,
    );
  const regulators = await addRegulators(demo, region, cityName);
  const districts = regulators.length > 1 ? regulators.slice(1) : regulators;
  const districtAt = (index: number): (typeof regulators)[number] =>
    districts[index % districts.length] as (typeof regulators)[number];
  const prefix = cityName.replace(/市$/, '');

  const inDays = (days: number | null | undefined): string | null =>
    isNil(days) ? null : shiftDay(dayOf(now), { days });

  const approved = await add(
    'institution',
    APPROVALS.map(({ days, ...approval }, index) => ({
      ...approval,
      name: `${prefix}${BRANDS[index]}气瓶检验有限公司`,
      stationCode: `J000${index + 1}`,
      divisionCode: districtAt(index).divisionCode,
      hasSignatures: index < ACTIVE_INSTITUTIONS,
      principal: index < ACTIVE_INSTITUTIONS ? random.person() : null,
      approvalNo: `TS74${region.slice(0, 2)}00${index + 1}`,
      approvalExpiry: inDays(days),
    })),
  );
  const institutions = approved.slice(0, ACTIVE_INSTITUTIONS);
  const stations = await add(
    'station',
    times(36, (index) => {
      // The first two are the demo's own LPG stations; each home district then gets one of each other type.
      const stationType = index < 6 ? Math.floor(index / 2) + 1 : random.pick([1, 1, 1, 2, 2, 3]);
      const district = districtAt(index < 6 ? index % 2 : index - 4);
      return {
        name: `${prefix}${BRANDS[index % BRANDS.length]}${[...'安达通'][Math.floor(index / BRANDS.length)]}${TRADES[stationType - 1]}`,
        stationCode: `S${String(index + 1).padStart(4, '0')}`,
        stationType,
        divisionCode: district.divisionCode,
        regulatorName: district.name,
        address: `${district.divisionName}示例路${random.between(1, 200)}号`,
        legalPersion: random.person(),
        phone: `100${random.digits(8)}`,
        licenceExpiry: inDays(index < 6 ? 900 : random.between(-60, 1400)),
        ...(index in LICENCES && { licenceExpiry: inDays(LICENCES[index]) }),
        ...(index === 35 && { showsMaker: false }),
        licenceNo: `TS42${region.slice(0, 2)}${String(index + 1).padStart(3, '0')}`,
        medium: MEDIA[stationType - 1],
        ...positionInDistrict(region, district.divisionCode, index),
        // The demo's own institution serves a station of each type.
        institution: institutions[index < 6 && index !== 1 ? 0 : index % institutions.length] as Unit,
        operators: times(3, () => random.person()),
        weight: (index < 6 ? 3 : 0.3 + 4 * random.next() ** 3) * (stationType === 1 ? 1.5 : 1),
        lapseRate: index > 5 && random.chance(0.12) ? 0.35 : 0.06,
      };
    }),
  );
  await add(
    'binding',
    stations.map(({ id, institution }) => ({
      stationId: id,
      institutionId: institution.id,
      state: APPROVAL.approved,
    })),
  );
  const departments = await add(
    'department',
    times(12, (index) => ({
      name: `${prefix}${BRANDS[index]}${FLEETS[index % FLEETS.length]}`,
      divisionCode: districtAt(index % 6).divisionCode,
      stationId: stations.find(({ stationType }) => stationType === VEHICLE)?.id,
      partyCode: generateCreditCode(new SeededRandom(index), districtAt(index % 6).divisionCode),
    })),
  );
  const vendors = await add(
    'vendor',
    ['河北', '山东', '江苏', '浙江', '辽宁', '河南'].map((province, index) => ({
      vendorName: `${province}${BRANDS[index + 3]}气瓶制造有限公司`,
      seal: `SL0${index + 1}`,
    })),
  );
  return {
    regulators,
    stations,
    institutions,
    departments,
    vendorIds: vendors.map(({ id }) => id),
    namePrefix: prefix,
  };
}
