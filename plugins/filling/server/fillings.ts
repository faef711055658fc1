import { compact, difference, filter, keyBy, map, reject, uniq } from 'lodash-es';
import {
  changesAny,
  type Context,
  type Draft,
  type Effect,
  entersState,
  insertUnchecked,
  isValidDraft,
  msg,
  RequestError,
  type SaveRule,
  type Values,
  type WriteContext,
} from 'qiping/plugin';
import { Facts } from './facts.ts';
import { addFillingSteps } from './filling-steps.ts';
import {
  applyCorrections,
  correctNearbyFillings,
  type Correction,
  findCorrections,
  judgeFillings,
} from './judge.ts';
import { enforceLocks } from './locks.ts';
import {
  validateEnteredRecords,
  validateRecordTimes,
  validateWeights,
  FILLING,
  warnOfVerdicts,
} from './records.ts';

/** Stores fillings that are known to be new, with their verdicts. The caller must hold the filling lock. */
export async function storeFillings(context: Context, fillings: Values[]): Promise<Correction[]> {
  const { corrections, facts } = await judgeFillings(context.db, fillings);
  await insertUnchecked(context, FILLING.entity, fillings);
  await applyCorrections(context, corrections);
  if (facts) await enforceLocks(context, fillings, facts);
  return corrections;
}

/**
 * Rejects fillings from the desk whose weights are impossible. Such a record from a scale is stored with a verdict
 * instead.
 */
export async function rejectImpossibleWeights({ db }: Context, drafts: Draft[]): Promise<void> {
  const judged = drafts.map(({ values }) => ({ ...values }));
  await judgeFillings(db, judged);
  judged.forEach((values, index) => drafts[index]?.problems.push(...compact([validateWeights(values)])));
}

export const fillingRule: SaveRule = async (drafts, context) => {
  for (const { values, problems } of drafts.filter(
    (draft) => draft.values.deliveryTime && changesAny(draft, 'deliveryTime'),
  ))
    problems.push(...compact([validateRecordTimes(values, ['beginTime', 'deliveryTime'], context.now)]));
  for (const { values } of drafts.filter((draft) => draft.before && changesAny(draft, 'state')))
    values.isVoidedByStation = values.state === 'voided' ? context.caller.kind === 'station' : null;
  for (const { values, problems } of reject(drafts, 'before'))
    if (!values.endWeight && !values.fillingWeight && !values.fillingPressure)
      problems.push({ field: 'endWeight', message: msg('充后重量、充装量和充装压力至少要有一项') });
  const valid = await validateEnteredRecords(context, FILLING, drafts.filter(isValidDraft));
  await judgeFillings(context.db, map(valid, 'values'));
  for (const draft of valid) {
    draft.problems.push(...compact([validateWeights(draft.values)]));
    warnOfVerdicts(context, draft);
  }
};

/**
 * A filling that a station voids still counts. If another filling's verdict depends on it, only a regulator may void
 * it.
 */
async function rejectSelfClearing({ db }: WriteContext, voided: Values[]): Promise<void> {
  const cleared = (await findCorrections(db, voided, map(voided, 'id'))).find(
    ({ before, values }) => difference(before.verdicts, values.verdicts).length > 0,
  );
  if (cleared)
    throw new RequestError(
      'forbidden',
      msg('作废它会消除 {barcode} 另一次充装的异常，只能由监管单位作废', { barcode: cleared.before.tag }),
    );
}

/**
 * Runs after an import or a transition. Imported rows are judged again, because other rows in their batch may have been
 * rejected.
 */
export const settleFillings: Effect = async (_, context, drafts) => {
  const created = map(reject(drafts, 'before'), 'values');
  const moved = drafts.filter((draft) => draft.before && changesAny(draft, 'state'));
  const recounted = map(
    moved.filter((draft) => entersState(draft, 'voided') || draft.before?.state === 'voided'),
    'values',
  );
  await addFillingSteps(context, moved);
  await rejectSelfClearing(context, filter(recounted, { isVoidedByStation: true }));
  const corrections = await correctNearbyFillings(context, [...created, ...recounted]);
  if (created.length === 0) return;
  const corrected = keyBy(map(corrections, 'values'), 'id');
  const facts = await Facts.read(
    context.db,
    ['stations', 'lockChanges'],
    [],
    uniq(created.map(({ stationId }) => Number(stationId))),
  );
  await enforceLocks(
    context,
    created.map((values) => ({ ...values, ...corrected[Number(values.id)] })),
    facts,
  );
};
