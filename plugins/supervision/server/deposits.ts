import { find, last, without } from 'lodash-es';
import {
  dayOf,
  type Draft,
  type Effect,
  entersState,
  findStoredRows,
  insertUnchecked,
  type Json,
  msg,
  type SaveRule,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { applyRefund, subtractYuan, type RefundEntry, listUnreversedRefunds } from '../deposit.ts';

const formatYuan = (amount: Json | undefined): string => Number(amount).toFixed(2);

/** Entries are append-only, so an entry's position serves as its number. */
const readRefundEntries = (context: WriteContext, depositId: unknown): Promise<RefundEntry[]> =>
  findStoredRows(withoutScope(context, 'all refunds count against a deposit'), 'depositRefund', 'depositId', [
    depositId,
  ]);

/** Finds the refund that the draft reverses, and gives its amount. */
async function resolveReversedRefund(context: WriteContext, { values, problems }: Draft): Promise<number> {
  const refunds = listUnreversedRefunds(await readRefundEntries(context, values.id));
  const refund = values.refundNo ? find(refunds, { no: Number(values.refundNo) }) : last(refunds);
  if (!refund) {
    problems.push({ field: 'refundNo', message: msg('没有这笔退款，或它已经冲正') });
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
export const depositRule: SaveRule = async (drafts, context) => {
  const transition = context.action?.transition?.name;
  for (const draft of drafts) {
    if (transition === 'reverseRefund')
      updateBalance(context, draft, -(await resolveReversedRefund(context, draft)));
    else updateBalance(context, draft, transition === 'refund' ? Number(draft.values.refundAmount) : 0);
  }
};

function updateBalance(context: WriteContext, draft: Draft, refund: number): void {
  const { values, before, problems } = draft;
  // A correction may leave the amount out and only add an explanation.
  values.amount ??= before?.amount;
  const account = applyRefund(Number(values.amount), Number(values.refunded), refund);
  Object.assign(values, account);
  values.receivedDate ??= dayOf(context.now);
  if (account.balance < 0)
    problems.push(
      refund
        ? {
            field: 'refundAmount',
            message: msg('不能超过押金余额 {amount} 元', { amount: formatYuan(before?.balance) }),
          }
        : {
            field: 'amount',
            message: msg('不能少于已退的 {amount} 元', { amount: formatYuan(account.refunded) }),
          },
    );
  if (entersState(draft, 'matched') && values.bankBalance !== account.balance)
    problems.push({
      field: 'bankBalance',
      message: msg('与押金余额 {amount} 元不一致', { amount: formatYuan(account.balance) }),
    });
}

export const keepRefund: Effect = async (deposits, context) => {
  await insertUnchecked(
    context,
    'depositRefund',
    deposits.map(({ id, refundAmount, refundReason, balance }) => ({
      depositId: id,
      amount: refundAmount,
      reason: refundReason,
      balance,
    })),
  );
};

export const recordReversal: Effect = async (_, context, drafts) => {
  await insertUnchecked(
    context,
    'depositRefund',
    drafts.map(({ values, before }) => ({
      depositId: values.id,
      amount: subtractYuan(Number(values.refunded), Number(before?.refunded)),
      reversedNo: values.refundNo,
      reason: values.stepReason,
      balance: values.balance,
    })),
  );
};
