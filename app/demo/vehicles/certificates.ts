/** The demo's use-registration certificates. */
import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { find, map, pick } from 'lodash-es';
import type { Values } from '../../../engine/schema/json.ts';
import { queryRows } from '../../../engine/server/database/database.ts';
import { APPROVAL } from '../../../plugins/archive/codes.ts';
import { insertCertificateEntries } from '../../../plugins/certificate/server/mounted-cylinders.ts';
import { vinCheckDigit } from '../../../plugins/china/identifiers.ts';
import { actAs } from '../actions.ts';
import type { CylinderBatch } from '../archive/batches.ts';
import type { Unit, Units, UserUnit } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import { SeededRandom } from '../random.ts';
import { CHINA_OFFSET } from '../../../plugins/china/time-zone.ts';

/** What an applicant fills in. */
function generateApplicantDetails({ random }: DemoContext, { partyCode }: UserUnit): Values {
  const body = `LDEMA${random.digits(3)}0RB${random.digits(6)}`;
  return {
    vin: body.slice(0, 8) + vinCheckDigit(body) + body.slice(9),
    partyCode,
    address: `示例街道样板路${random.between(1, 200)}号`,
    zipCode: '100000',
    securityAdmin: random.person(),
    mobilePhone: `100${random.digits(8)}`,
    tel: `010-0000${random.digits(4)}`,
    constructionCompany: '示范汽车改装有限公司',
    supervisionOrg: '示范特种设备检测研究院',
  };
}

/** A certificate for each cylinder that carries a number. */
export async function addCertificates(
  demo: DemoContext,
  { departments, regulators }: Units,
  { cylinders }: CylinderBatch,
): Promise<void> {
  const rows = map(cylinders, 'row').filter(({ issuedNo }) => issuedNo);
  const seeded = { ...demo, random: new SeededRandom(Number(rows[0]?.id ?? 1)) };
  const documents = [await demo.picture('paper')];
  const stored = await demo.add(
    'certificate',
    rows.map((row) => {
      const department = find(departments, { id: Number(row.departmentId) }) as UserUnit;
      const authority = find(regulators, { divisionCode: department.divisionCode })?.name;
      return {
        ...pick(row, 'plateNum', 'departmentId', 'stationId', 'divisionCode'),
        ...generateApplicantDetails(seeded, department),
        useCompanyName: department.name,
        constructionCompany: row.installEntityName,
        startDate: row.installDate,
        insideNo: row.selfCode,
        deviceNo: row.registerCode,
        documents,
        state: APPROVAL.approved,
        applyUser: '车队管理员',
        applyTime: `${String(row.installDate)}T09:00:00${CHINA_OFFSET}`,
        auditUser: '区局监管员',
        auditUnit: authority,
        auditTime: `${String(row.installDate)}T15:00:00${CHINA_OFFSET}`,
        certificateNo: row.issuedNo,
        registerId: randomBytes(16).toString('hex'),
        issuingAuthority: authority,
        certificateDate: row.installDate,
      };
    }),
  );
  await insertCertificateEntries(
    demo.context,
    stored.map(({ id }, index) => ({ certificateId: id, cylinder: rows[index] as Values })),
  );
}

/** Applications in the other states, for vehicles that have no certificate. */
export async function addCertificateWork(
  demo: DemoContext,
  { departments, regulators }: Units,
): Promise<void> {
  const { context, picture } = demo;
  await sql`
    update department set (address, security_admin, mobile_phone) = (
      select address, security_admin, mobile_phone from certificate where department_id = department.id order by id desc limit 1)`.execute(
    context.db,
  );
  const uncertified = await queryRows<{ plateNum: string; departmentId: number }>(
    context.db,
    sql`
    select plate_num as "plateNum", min(department_id) as "departmentId" from cylinder where category = 3
    group by 1 having count(*) = 1 and bool_and(issued_no is null and cylinder_status = 0 and not black_list and next_inspection_date > now())
    order by 2, 1 limit 8`,
  );
  const regulator = actAs(demo, regulators[0] as Unit, 'regulator');
  for (const [index, { plateNum, departmentId }] of uncertified.entries()) {
    const department = find(departments, { id: departmentId }) as UserUnit;
    const driver = actAs(demo, department, 'driver');
    const { id } = await driver('VehicleCylinder/VcCertApplication', 'add', {
      ...generateApplicantDetails(demo, department),
      plateNum,
      documents: [await picture('paper')],
    });
    if (index === 1)
      await regulator('VehicleCylinder/VcReview', 'reject', { id, auditOpinion: '行驶证照片不清楚' });
    if (index === 3) await driver('VehicleCylinder/VcCertApplication', 'withdraw', { id });
    if (index !== 5) continue;
    await regulator('VehicleCylinder/VcReview', 'approve', { id });
    await regulator('VehicleCylinder/VcCertificates', 'revoke', { id, endReason: '车辆转让' });
  }
}
