import type { EntityRow } from 'qiping/plugin';

/** A deposit's account. It is calculated in whole fen, so that floating-point error never affects a balance. */
const toFen = (yuan: number): number => Math.round(yuan * 100);

/**
 * Returns the totals after another refund. A reversal is a negative refund. A negative balance means that the refund is
 * too large.
 */
export function applyRefund(
  amount: number,
  refunded: number,
  refund: number,
): { refunded: number; balance: number } {
  const total = toFen(refunded) + toFen(refund);
  return { refunded: total / 100, balance: (toFen(amount) - total) / 100 };
}

export const subtractYuan = (yuan: number, deduction: number): number =>
  (toFen(yuan) - toFen(deduction)) / 100;

/** A refund, or with a negative amount the reversal of the entry numbered `reversedNo`. */
export type RefundEntry = Pick<EntityRow<'depositRefund'>, 'amount' | 'reversedNo'>;

/** Lists the refunds that have not been reversed, oldest first, each with its position among the deposit's entries. */
export function listUnreversedRefunds(entries: RefundEntry[]): { no: number; amount: number }[] {
  return entries
    .map(({ amount }, index) => ({ no: index + 1, amount }))
    .filter(({ no, amount }) => amount > 0 && !entries.some(({ reversedNo }) => reversedNo === no));
}
