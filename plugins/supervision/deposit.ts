/** A deposit's account. It is calculated in whole fen, so that floating-point error never affects a balance. */
const fenOf = (yuan: number): number => Math.round(yuan * 100);

/**
 * Returns the totals after another refund. A reversal is a negative refund. A negative balance means that the refund is
 * too large.
 */
export function afterRefund(
  amount: number,
  refunded: number,
  refund: number,
): { refunded: number; balance: number } {
  const total = fenOf(refunded) + fenOf(refund);
  return { refunded: total / 100, balance: (fenOf(amount) - total) / 100 };
}

export const difference = (yuan: number, less: number): number => (fenOf(yuan) - fenOf(less)) / 100;

/** A refund, or with a negative amount the reversal of the entry numbered `reversedNo`. */
export interface Entry {
  amount: number;
  reversedNo: number | null;
}

/** Lists the refunds that have not been reversed, oldest first, each with its position among the deposit's entries. */
export function standingRefunds(entries: Entry[]): { no: number; amount: number }[] {
  return entries
    .map(({ amount }, index) => ({ no: index + 1, amount }))
    .filter(({ no, amount }) => amount > 0 && !entries.some(({ reversedNo }) => reversedNo === no));
}
