import type { Scalar } from '../../engine/schema/json.ts';
import type { Context } from '../../engine/server/runtime.ts';
import type { RuleBook } from '../../plugins/archive/server/rule-book.ts';
import { SeededRandom } from './random.ts';

/** What every step of the demo works with. */
export interface DemoContext {
  /** The operator's context, in the transaction that fills the demo. */
  context: Context;
  random: SeededRandom;
  now: Date;
  /** Stores one of the drawings in pictures/, and returns its file key. */
  picture: (name: string) => Promise<string>;
  /** Inserts the rows over the entity's defaults without validating them, and returns them with their ids. */
  add: <T extends object>(entity: string, rows: T[]) => Promise<(T & { id: number })[]>;
}

/** The context of the steps that fill the gas modules. */
export interface CityContext extends DemoContext {
  size: Record<'cylinders' | 'fillings' | 'years', number>;
  ruleBook: RuleBook;
  /** The kind of ownership that the region offers besides a station's own. */
  secondOwnership: Scalar;
}

export const DAY = 86_400_000;
const SEED = 20_240_301;

export const createRandom = (): SeededRandom => new SeededRandom(SEED);

export function hasModule({ context }: DemoContext, name: string): boolean {
  return context.runtime.modules.some((module) => module.name === name);
}
