import { dayOf, formatInstant } from '../../engine/schema/calendar.ts';
import { DAY, type DemoContext } from './context.ts';

const timeAgo = ({ now }: DemoContext, days: number): Date => new Date(now.getTime() - days * DAY);

/** Returns the demo's context with its clock set back that many days. */
export const daysEarlier = (demo: DemoContext, days: number): DemoContext => ({
  ...demo,
  context: { ...demo.context, now: timeAgo(demo, days) },
});

export const dayAgo = (demo: DemoContext, days: number): string => dayOf(timeAgo(demo, days));

export const instantAgo = (demo: DemoContext, days: number): string => formatInstant(timeAgo(demo, days));
