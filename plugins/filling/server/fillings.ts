import { difference, keyBy, map, reject, uniq } from 'lodash-es';
import { named } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { insertRows } from '../../../engine/server/write/store.ts';
import { Facts } from './facts.ts';
import { applyCorrections, correctAround, type Correction, judgeFillings } from './judge.ts';
import { lockForBreaches } from './locks.ts';
import { admitTyped, FILLING } from './records.ts';

/** Stores fillings that are known to be new, with their verdicts. The caller holds the filling turn. */
export async function storeFillings(context: Context, fillings: Values[]): Promise<Correction[]> {
  const { corrections, facts } = await judgeFillings(context.db, fillings);
  await insertRows(context.db, named(context.catalog.entities, FILLING.entity), fillings);
  await applyCorrections(context, corrections);
  if (facts) await lockForBreaches(context, fillings, facts);
  return corrections;
}

export const fillingRule: SaveRule = async (drafts, writing) => {
  await judgeFillings(writing.db, map(await admitTyped(writing, FILLING, drafts), 'values'));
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
    ['stations'],
    [],
    uniq(fresh.map(({ stationId }) => Number(stationId))),
  );
  await lockForBreaches(
    writing,
    fresh.map((values) => ({ ...values, ...corrected[Number(values.id)] })),
    facts,
  );
};
