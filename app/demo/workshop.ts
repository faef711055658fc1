import type { Scalar } from '../../engine/schema/json.ts';
import type { Context } from '../../engine/server/runtime.ts';
import type { RuleBook } from '../../plugins/archive/server/rule-book.ts';
import type { Dice } from './dice.ts';

/** What every part of the demo is made with. */
export interface Workshop {
  /** The operator's, in the transaction that fills the demo. */
  context: Context;
  dice: Dice;
  now: Date;
  /** How far back the fillings go. */
  years: number;
  book: RuleBook;
  /** The key of one of the drawings in pictures/. */
  picture: (name: string) => Promise<string>;
  /** The kind of ownership that the region offers beside a station's own. */
  secondOwnership: Scalar;
  /** Stores the rows over the entity's defaults, and gives them back with their ids. */
  add: <T extends object>(entity: string, rows: T[]) => Promise<(T & { id: number })[]>;
}
