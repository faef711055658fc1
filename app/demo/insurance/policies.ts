/** The demo insurer's products, and policies that are pending, refused, in force, about to expire and expired. */
import { sql } from 'kysely';
import { map, round } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import { rateKeyOf } from '../../../plugins/insurance/premium.ts';
import { actAs } from '../actions.ts';
import type { Station, Units } from '../archive/units.ts';
import { DAY, type DemoContext } from '../context.ts';
import { findAvailableCylinders } from '../registration/available-cylinders.ts';

const RATES = { YSP12: 1.85, 'YSP35.5': 3.35, YSP118: 8.6, '': 6.15 };

/** How many days ago each began, and the insurer's decision. */
const POLICIES = [
  { age: 400, decision: 'approve' },
  { age: 30, decision: 'approve' },
  { age: 345, decision: 'approve' },
  { age: 100, decision: 'approve' },
  { age: 0, decision: 'reject' },
  { age: 0 },
  { age: 0 },
];

export async function addInsurer({ add, context }: DemoContext, units: Units): Promise<void> {
  const [insurer] = await add('insurer', [{ name: `${units.namePrefix}示范财产保险有限公司` }]);
  units.insurerId = insurer?.id;
  // The last station withholds its cylinders' insurance from the public.
  await sql`update station set shows_insurance = false where id = ${units.stations.at(-1)?.id}`.execute(
    context.db,
  );
}

export async function addPolicies(demo: DemoContext, { insurerId = 0, stations }: Units): Promise<void> {
  const { add, context, now, picture } = demo;
  const products = await add(
    'insuranceProduct',
    [
      { name: '气瓶安全责任险（基础）', coverAmount: 200_000, terms: '因气瓶爆炸、泄漏造成的第三者人身伤亡' },
      { name: '气瓶安全责任险（加强）', coverAmount: 500_000, terms: '另含第三者财产损失' },
    ].map((product) => ({ ...product, insurerId })),
  );
  await add(
    'insuranceRate',
    products.flatMap(({ id }, index) =>
      Object.entries(RATES).map(([spec, premium]) => ({
        productId: id,
        spec,
        specKey: rateKeyOf(spec),
        premium: round(premium * (1 + index), 2),
      })),
    ),
  );

  for (const [index, { age, decision }] of POLICIES.entries()) {
    // The first station lets one policy run out and takes another.
    const station = stations[Math.max(0, index - 1)] as Station;
    const then = { ...demo, context: { ...context, now: new Date(now.getTime() - age * DAY) } };
    const barcodes = map(await findAvailableCylinders(demo, [station], 40), 'barcode').join('\n');
    if (!barcodes) continue;
    const { id } = await actAs(then, station, 'station')('Register/InsuranceApply', 'add', {
      productId: products[index % 2]?.id,
      startDate: dayOf(then.context.now),
      barcodes,
    });
    const insurer = actAs(then, { id: insurerId, name: '示范财产保险有限公司' }, 'insurer');
    if (decision)
      await insurer(
        'Register/InsuranceApply',
        decision,
        decision === 'approve'
          ? { id, content: await picture('paper') }
          : { id, auditOpinion: '请先完成年度审查' },
      );
  }
}
