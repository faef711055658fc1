import { onTestFinished } from 'vitest';
import { getTimeZone, setTimeZone } from '../../engine/schema/time-zone.ts';

/** Puts the project in this zone until the test ends. */
export function inTimeZone(name) {
  const previous = getTimeZone();
  setTimeZone({ name });
  onTestFinished(() => setTimeZone(previous));
}
