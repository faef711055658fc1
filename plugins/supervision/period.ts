import { shiftDay } from 'qiping/plugin';

export const FREQUENCIES = ['daily', 'weekly', 'monthly'] as const;
export type Frequency = (typeof FREQUENCIES)[number];

/** Returns the day itself, its week from Monday to Sunday, or its month. Both ends are inclusive. */
export function periodOf(frequency: Frequency, day: string): { periodStart: string; periodEnd: string } {
  const sinceMonday = (new Date(day).getUTCDay() + 6) % 7;
  const [periodStart, length] = (
    {
      daily: [day, { days: 0 }],
      weekly: [shiftDay(day, { days: -sinceMonday }), { days: 6 }],
      monthly: [`${day.slice(0, 8)}01`, { months: 1, days: -1 }],
    } as const
  )[frequency];
  return { periodStart, periodEnd: shiftDay(periodStart, length) };
}
