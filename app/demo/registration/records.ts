/** Spot checks, agreements and imported files. */
import { dayOf, formatInstant, shiftDay } from '../../../engine/schema/calendar.ts';
import type { Units } from '../archive/units.ts';
import { generateCreditCode } from '../china/credit-codes.ts';
import type { CityContext } from '../context.ts';
import { findAvailableCylinders } from './available-cylinders.ts';
import { actAsStation, createRegistrationContext, type RegistrationContext } from './registration-context.ts';
import { CHINA_OFFSET } from '../../../plugins/china/time-zone.ts';

/** The sample is chosen here and not by the page's action, because that is random and would differ on every run. */
async function addSpotChecks(demo: RegistrationContext): Promise<void> {
  const { add, regulator, stations, context, now } = demo;
  const [draw] = await add('spotDraw', [
    {
      divisionCode: context.catalog.region.code,
      sampleSize: 8,
      userName: '市局监管员',
      time: formatInstant(now),
    },
  ]);
  const drawn = await findAvailableCylinders(demo, stations, 8);
  const checks = await add(
    'spotCheck',
    drawn.map(({ id, barcode, stationId }) => ({
      drawId: draw?.id,
      cylinderId: id,
      cylinderBarcode: barcode,
      stationId,
    })),
  );
  for (const [index, { id, stationId }] of checks.slice(0, 5).entries()) {
    await regulator('Register/SpotCheck', index < 2 ? 'fail' : 'pass', {
      id,
      finding: index < 2 ? '档案中缺少钢印照片' : '与实物相符',
    });
    if (index === 0)
      await actAsStation(demo, stationId)('Register/SpotCheck', 'rectify', { id, remedy: '已补拍上传' });
  }
}

async function addAgreementsAndImports({
  add,
  random,
  now,
  stations,
  documents,
}: RegistrationContext): Promise<void> {
  const day = (days: number): string => shiftDay(dayOf(now), { days });
  await add(
    'agreement',
    stations.slice(0, 9).map(({ id, divisionCode }, index) => ({
      stationId: id,
      agreementNo: `XY${random.digits(8)}`,
      kind: index % 3 === 0 ? 'supply' : 'custody',
      partyName: `示范${random.pick(['餐饮', '机械', '食品'])}有限公司`,
      partyCode: generateCreditCode(random, divisionCode),
      phone: `100${random.digits(8)}`,
      cylinderCount: random.between(4, 120),
      signDate: day(-400),
      expiry: day([300, 20, -15][index % 3] ?? 0),
      documents,
    })),
  );
  await add(
    'importBatch',
    stations.slice(0, 6).map(({ id, name, divisionCode, operators }, index) => ({
      stationId: id,
      divisionCode,
      unitName: name,
      userName: operators[0],
      subject: '气瓶档案',
      fileName: `气瓶台账${index + 1}.xlsx`,
      accepted: random.between(40, 300),
      unchanged: random.between(0, 9),
      rejected: 0,
      time: `${day(-30 - index)}T10:00:00${CHINA_OFFSET}`,
    })),
  );
}

export async function addRegistrationRecords(city: CityContext, units: Units): Promise<void> {
  const demo = await createRegistrationContext(city, units);
  await addSpotChecks(demo);
  await addAgreementsAndImports(demo);
}
