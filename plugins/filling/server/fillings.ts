import { compact, difference, keyBy, map, reject, uniq } from 'lodash-es';
import { showValue } from '../../../engine/schema/field-types/index.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { NEVER } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { type Draft, isSound, touches, type Writing } from '../../../engine/server/write/draft.ts';
import { insertRows } from '../../../engine/server/write/store.ts';
import { findTwins } from '../../../engine/server/write/twins.ts';
import type { Verdict } from '../verdicts.ts';
import { Facts } from './facts.ts';
import { applyCorrections, correctAround, type Correction, judgeFillings } from './judge.ts';
import { enforceLocks } from './locks.ts';
import { admitTyped, agreeInReadings, faultInTimes, FILLING } from './records.ts';

/** Stores fillings that are known to be new, with their verdicts. The caller holds the filling turn. */
export async function storeFillings(context: Context, fillings: Values[]): Promise<Correction[]> {
  const { corrections, facts } = await judgeFillings(context.db, fillings);
  await insertRows(context.db, named(context.catalog.entities, FILLING.entity), fillings);
  await applyCorrections(context, corrections);
  if (facts) await enforceLocks(context, fillings, facts);
  return corrections;
}

/** A voided filling does not come back under another guid. With other readings it is a correction, and may. */
async function refuseVoided(writing: Writing, drafts: Draft[]): Promise<void> {
  const { identity, retired = NEVER } = writing.entity;
  const entity = { ...writing.entity, identity: identity && { ...identity, where: retired } };
  for (const [{ values, problems }, { row }] of await findTwins({ ...writing, entity }, drafts))
    if (row && agreeInReadings(FILLING, row, values))
      problems.push({ field: 'cylinderBarcode', message: phrase('这条记录已经作废') });
}

export const fillingRule: SaveRule = async (drafts, writing) => {
  for (const { values, problems } of drafts.filter(
    (draft) => draft.values.deliveryTime && touches(draft, 'deliveryTime'),
  ))
    problems.push(...compact([faultInTimes(values, ['beginTime', 'deliveryTime'], writing.now)]));
  await refuseVoided(writing, reject(drafts, 'before'));
  for (const { values, problems } of reject(drafts, 'before'))
    if (!values.endWeight && !values.fillingWeight && !values.fillingPressure)
      problems.push({ field: 'endWeight', message: phrase('充后重量、充装量和充装压力至少要有一项') });
  const admitted = await admitTyped(writing, FILLING, drafts.filter(isSound));
  await judgeFillings(writing.db, map(admitted, 'values'));
  // The preview tells of these, since a station cannot take back a filling that has a verdict.
  const kind = named(writing.entity.fields, 'verdicts');
  for (const { values, warnings } of admitted) {
    const verdicts = (values.verdicts as Verdict[]).map((verdict) =>
      phrase(String(showValue(verdict, kind))),
    );
    if (verdicts.length > 0)
      warnings.push({ field: 'verdicts', message: phrase('{verdicts}', { verdicts }) });
  }
};

/** After an import or a voiding. An import is judged again, since rows that were judged with it may have been refused. */
export const settleFillings: Effect = async (_, writing, drafts) => {
  const fresh = map(reject(drafts, 'before'), 'values');
  const voided = map(
    drafts.filter((draft) => draft.before && draft.values.state === 'voided'),
    'values',
  );
  const corrections = await correctAround(writing, [...fresh, ...voided]);
  const cleared = corrections.find(
    ({ before, values }) => difference(before.verdicts, values.verdicts).length > 0,
  );
  if (cleared && voided.length > 0 && writing.caller.kind === 'station')
    throw new Refusal(
      'forbidden',
      phrase('作废它会消除 {barcode} 另一次充装的异常，只能由监管单位作废', {
        barcode: cleared.before.barcode,
      }),
    );
  if (fresh.length === 0) return;
  const corrected = keyBy(map(corrections, 'values'), 'id');
  const facts = await Facts.read(
    writing.db,
    ['stations', 'lockChanges'],
    [],
    uniq(fresh.map(({ stationId }) => Number(stationId))),
  );
  await enforceLocks(
    writing,
    fresh.map((values) => ({ ...values, ...corrected[Number(values.id)] })),
    facts,
  );
};
