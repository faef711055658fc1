import { distance } from 'fastest-levenshtein';
import { minBy, sortBy } from 'lodash-es';

export interface Problem {
  /** A warning does not stop the server. */
  severity: 'error' | 'warning';
  file: string;
  /** A JSON pointer into the file. */
  pointer: string;
  message: string;
}

export function pointerTo(keys: string[]): string {
  return keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function describeProblem({ severity, file, pointer, message }: Problem): string {
  return `${severity}: ${file}#${pointer}: ${message}`;
}

/** A longer text is not a misspelt name, and comparing it with every name would be slow. */
const MAX_NAME_LENGTH = 100;

export function closestName(wrong: string, names: Iterable<string>): string | undefined {
  if (wrong.length > MAX_NAME_LENGTH) return undefined;
  const lower = wrong.toLowerCase();
  const cost = (name: string): number => {
    const other = name.toLowerCase();
    const extended = other.length > 3 && lower.length > 3 && (other.includes(lower) || lower.includes(other));
    // Two swapped letters count as less than two mistakes.
    const swapped = sortBy(lower).join('') === sortBy(other).join('') ? 0.5 : 0;
    return Math.min(distance(lower, other) - swapped, extended ? 2.5 : Infinity);
  };
  const best = minBy([...names], cost);
  return best !== undefined && cost(best) <= Math.max(2.5, wrong.length / 3) ? best : undefined;
}

/** The likely fix for a name that is not one of `names`. */
export function suggest(wrong: string, names: Iterable<string>): string {
  const all = [...names];
  const closest = closestName(wrong, all);
  if (closest) return `Did you mean "${closest}"?`;
  if (all.length === 0) return 'None is declared.';
  return `Use one of: ${all.slice(0, 12).join(', ')}${all.length > 12 ? ', ...' : '.'}`;
}
