import { compact, difference, filter, keyBy, map, reject, uniq } from 'lodash-es';
import { named } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import {
  type Draft,
  entersState,
  isSound,
  touches,
  type Writing,
} from '../../../engine/server/write/draft.ts';
import { insertRows } from '../../../engine/server/write/store.ts';
import { Facts } from './facts.ts';
import { addFillingSteps } from './filling-steps.ts';
import {
  applyCorrections,
  correctAround,
  type Correction,
  correctionsAround,
  judgeFillings,
} from './judge.ts';
import { enforceLocks } from './locks.ts';
import { admitTyped, faultInTimes, faultInWeights, FILLING, warnOfVerdicts } from './records.ts';

/** Stores fillings that are known to be new, with their verdicts. The caller must hold the filling lock. */
export async function storeFillings(context: Context, fillings: Values[]): Promise<Correction[]> {
  const { corrections, facts } = await judgeFillings(context.db, fillings);
  await insertRows(context.db, named(context.catalog.entities, FILLING.entity), fillings);
  await applyCorrections(context, corrections);
  if (facts) await enforceLocks(context, fillings, facts);
  return corrections;
}

/**
 * Rejects fillings from the desk whose weights are impossible. Such a record from a scale is stored with a verdict
 * instead.
 */
export async function refuseImpossible({ db }: Context, drafts: Draft[]): Promise<void> {
  const judged = drafts.map(({ values }) => ({ ...values }));
  await judgeFillings(db, judged);
  judged.forEach((values, index) => drafts[index]?.problems.push(...compact([faultInWeights(values)])));
}

export const fillingRule: SaveRule = async (drafts, writing) => {
  for (const { values, problems } of drafts.filter(
    (draft) => draft.values.deliveryTime && touches(draft, 'deliveryTime'),
  ))
    problems.push(...compact([faultInTimes(values, ['beginTime', 'deliveryTime'], writing.now)]));
  for (const { values } of drafts.filter((draft) => draft.before && touches(draft, 'state')))
    values.isVoidedByStation = values.state === 'voided' ? writing.caller.kind === 'station' : null;
  for (const { values, problems } of reject(drafts, 'before'))
    if (!values.endWeight && !values.fillingWeight && !values.fillingPressure)
      problems.push({ field: 'endWeight', message: phrase('充后重量、充装量和充装压力至少要有一项') });
  const admitted = await admitTyped(writing, FILLING, drafts.filter(isSound));
  await judgeFillings(writing.db, map(admitted, 'values'));
  for (const draft of admitted) {
    draft.problems.push(...compact([faultInWeights(draft.values)]));
    warnOfVerdicts(writing, draft);
  }
};

/**
 * A filling that a station voids still counts. If another filling's verdict depends on it, only a regulator may void
 * it.
 */
async function refuseSelfClearing({ db }: Writing, voided: Values[]): Promise<void> {
  const cleared = (await correctionsAround(db, voided, map(voided, 'id'))).find(
    ({ before, values }) => difference(before.verdicts, values.verdicts).length > 0,
  );
  if (cleared)
    throw new Refusal(
      'forbidden',
      phrase('作废它会消除 {barcode} 另一次充装的异常，只能由监管单位作废', { barcode: cleared.before.tag }),
    );
}

/**
 * Runs after an import or a transition. Imported rows are judged again, because other rows in their batch may have been
 * rejected.
 */
export const settleFillings: Effect = async (_, writing, drafts) => {
  const fresh = map(reject(drafts, 'before'), 'values');
  const moved = drafts.filter((draft) => draft.before && touches(draft, 'state'));
  const recounted = map(
    moved.filter((draft) => entersState(draft, 'voided') || draft.before?.state === 'voided'),
    'values',
  );
  await addFillingSteps(writing, moved);
  await refuseSelfClearing(writing, filter(recounted, { isVoidedByStation: true }));
  const corrections = await correctAround(writing, [...fresh, ...recounted]);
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
