import { compact, find, last, without } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import type { Json } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { type Draft, entersState, faultInDay, type Writing } from '../../../engine/server/write/draft.ts';
import { addRows, storedWith } from '../../../engine/server/write/revise.ts';
import { afterRefund, difference, type Entry, standingRefunds } from '../deposit.ts';

const yuan = (amount: Json | undefined): string => Number(amount).toFixed(2);

/** Entries are append-only, so an entry's position serves as its number. */
const entriesOf = async (writing: Writing, depositId: unknown): Promise<Entry[]> =>
  (await storedWith(writing, 'depositRefund', 'depositId', [depositId])) as unknown as Entry[];

/** Finds the refund that the draft reverses, and gives its amount. */
async function takeBack(writing: Writing, { values, problems }: Draft): Promise<number> {
  const refunds = standingRefunds(await entriesOf(writing, values.id));
  const refund = values.refundNo ? find(refunds, { no: Number(values.refundNo) }) : last(refunds);
  if (!refund) {
    problems.push({ field: 'refundNo', message: phrase('没有这笔退款，或它已经冲正') });
    return 0;
  }
  values.refundNo = refund.no;
  values.refundAmount = last(without(refunds, refund))?.amount ?? null;
  return refund.amount;
}

/**
 * A refund is a transition of the deposit's row. It runs under that row's lock, so the second of two concurrent refunds
 * sees the first.
 */
export const depositRule: SaveRule = async (drafts, writing) => {
  const move = writing.action?.transition?.name;
  for (const draft of drafts) {
    if (move === 'reverseRefund') settle(writing, draft, -(await takeBack(writing, draft)));
    else settle(writing, draft, move === 'refund' ? Number(draft.values.refundAmount) : 0);
  }
};

function settle(writing: Writing, draft: Draft, refund: number): void {
  const { values, before, problems } = draft;
  // A correction may leave the amount out and only add an explanation.
  values.amount ??= before?.amount;
  const account = afterRefund(Number(values.amount), Number(values.refunded), refund);
  Object.assign(values, account);
  values.receivedDate ??= dayOf(writing.now);
  problems.push(...compact([faultInDay(writing, values, 'receivedDate')]));
  if (account.balance < 0)
    problems.push(
      refund
        ? {
            field: 'refundAmount',
            message: phrase('不能超过押金余额 {amount} 元', { amount: yuan(before?.balance) }),
          }
        : {
            field: 'amount',
            message: phrase('不能少于已退的 {amount} 元', { amount: yuan(account.refunded) }),
          },
    );
  if (entersState(draft, 'matched') && values.bankBalance !== account.balance)
    problems.push({
      field: 'bankBalance',
      message: phrase('与押金余额 {amount} 元不一致', { amount: yuan(account.balance) }),
    });
}

export const keepRefund: Effect = async (deposits, writing) => {
  await addRows(
    writing,
    'depositRefund',
    deposits.map(({ id, refundAmount, refundReason, balance }) => ({
      depositId: id,
      amount: refundAmount,
      reason: refundReason,
      balance,
    })),
  );
};

export const keepReversal: Effect = async (_, writing, drafts) => {
  await addRows(
    writing,
    'depositRefund',
    drafts.map(({ values, before }) => ({
      depositId: values.id,
      amount: difference(Number(values.refunded), Number(before?.refunded)),
      reversedNo: values.refundNo,
      reason: values.stepReason,
      balance: values.balance,
    })),
  );
};
