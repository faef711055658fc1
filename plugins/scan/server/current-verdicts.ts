/** Finds the reasons not to use a cylinder now, from its archive, its last filling and its last check. */
import { intersection, map, takeWhile, uniq } from 'lodash-es';
import {
  queryReadOnly,
  caseKey,
  type Context,
  dayOf,
  type EntityRow,
  queryEntityRows,
  sql,
} from 'qiping/plugin';
import {
  type ArchivedCylinder,
  judgeSingleFilling,
  type Readings,
  UPLOAD,
  type Verdict,
} from '../../filling/index.ts';
import { Facts } from '../../filling/server/index.ts';

/** The verdicts about the gas in the cylinder, which last until the next filling. All others are judged again now. */
const CONTENT_VERDICTS: Verdict[] = [
  'overWeight',
  'overPressure',
  'specDiffer',
  'thirdParty',
  'licenceExpired',
  'unlicensedMedium',
  'badReading',
];

/** At most this many consecutive top-ups are traced back. */
const MAX_TOP_UPS = 50;

/** A new tag changes nothing in the cylinder, so the records of every barcode that it has had count. */
export async function findCurrentVerdicts(
  context: Context,
  cylinder: ArchivedCylinder & { barcode: string },
): Promise<{ barcodes: string[]; found: Verdict[] }> {
  const { db, now } = context;
  const past = await queryReadOnly<Pick<EntityRow<'cylinder'>, 'barcode'>>(
    context,
    sql`select distinct barcode from cylinder_past where cylinder_id = ${cylinder.id}`,
  );
  const barcodes = uniq(map([cylinder, ...past], 'barcode'));
  const matchesBarcodes = sql`upper(cylinder_barcode) = any (${barcodes.map(caseKey)}::text[])`;
  const { barcode } = cylinder;
  // A device's clock may run a little ahead.
  const soon = now.getTime() + UPLOAD.minutesAhead * 60_000;
  const facts = await Facts.read(
    db,
    ['checks', 'inspections'],
    [{ barcode, since: now.getTime(), until: soon }],
  );
  const latest = await queryEntityRows(
    context,
    'filling',
    sql`select * from filling where ${matchesBarcodes} and state <> 'voided' order by begin_time desc limit ${MAX_TOP_UPS}`,
  );
  const judge = (readings: Readings): Verdict[] =>
    judgeSingleFilling(
      { day: dayOf(now), cylinder, mayFillFor: [cylinder.stationId], licenceExpiry: null },
      readings,
    ).verdicts;

  // A top-up adds to the filling before it. A filling with `noArchive` was never checked against this cylinder's
  // limits, so it is judged now.
  const contents = latest.slice(0, takeWhile(latest, 'isTopUp').length + 1).flatMap((filling) => {
    const verdicts = filling.verdicts as Verdict[];
    return verdicts.includes('noArchive') ? judge(filling) : verdicts;
  });
  return {
    barcodes,
    found: [
      ...judge({}),
      ...intersection(contents, CONTENT_VERDICTS),
      ...(facts.failedCheckAt(barcode, soon) ? ['failedCheck' as const] : []),
    ],
  };
}
