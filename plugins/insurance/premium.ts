/** Money is added up in whole fen, so that floating-point error never affects a premium. */
import { find, sumBy } from 'lodash-es';
import { type EntityRow, shiftDay } from 'qiping/plugin';
import { specKey } from '../archive/index.ts';

export type Rate = Pick<EntityRow<'insuranceRate'>, 'specKey' | 'premium'>;

/** The key of the rate for every spec that has no rate of its own. */
const ANY_SPEC = '*';

export const rateKeyOf = (spec: string | null | undefined): string => (spec && specKey(spec)) || ANY_SPEC;

/** `rates` are those of one product and period. */
export function findPremium(spec: string | null, rates: Rate[]): number | undefined {
  return (find(rates, { specKey: rateKeyOf(spec) }) ?? find(rates, { specKey: ANY_SPEC }))?.premium;
}

export const sumPremiums = (premiums: number[]): number =>
  sumBy(premiums, (yuan) => Math.round(yuan * 100)) / 100;

/** The last day of cover. From the 31st, a period runs to the end of a shorter month. */
export function lastDayOfCover(startDate: string, months: number): string {
  const anniversary = shiftDay(startDate, { months });
  return anniversary.slice(8) === startDate.slice(8) ? shiftDay(anniversary, { days: -1 }) : anniversary;
}
