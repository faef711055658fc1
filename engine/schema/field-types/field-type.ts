import type { Json, JsonObject, Scalar } from '../json.ts';
import { type Message, type MessageValues, msg } from '../messages.ts';
import type { FilterSpec } from '../spec.generated.ts';
import type { ValueKind } from '../value-kind.ts';

export type { Option, ValueKind } from '../value-kind.ts';

/** A spreadsheet cell: text, a number, a number formatted as a date, or an error such as #N/A. */
export type Cell = string | number | { date: string } | { error: string; isUncalculated?: true };

export interface FieldType {
  /** The PostgreSQL type of its column. */
  sqlType(kind: ValueKind): string;
  operators: NonNullable<FilterSpec['op']>[];
  /** The default width of its column, in pixels. */
  width: number;
  jsonSchema(kind: ValueKind): JsonObject;
  /** Parses a value in the format of the HTTP API. */
  parse(input: Scalar, kind: ValueKind): Scalar;
  /** Parses a list or an object that has already passed the JSON Schema. */
  parseStructure?(input: Json): Json;
  /** Parses a value as people type it into a spreadsheet. */
  fromCell?(cell: Exclude<Cell, { error: string }>, kind: ValueKind): Scalar;
  toDatabase?(value: Json): Json;
  fromDatabase?(value: unknown, kind: ValueKind): Json;
  /** Formats the value for the screen and for exports. By default it is shown unchanged. */
  display?(value: Json, kind: ValueKind): string | number;
}

/** Says why a value cannot be parsed. The message does not name the field. */
export class InvalidValueError extends Error {
  readonly phrase: Message;

  constructor(text: string, values?: MessageValues) {
    super(text);
    this.phrase = msg(text, values);
  }
}

/** Normalizes a name for comparison, by ignoring case, spaces and full-width forms. */
export function normalizeName(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\s\p{Cf}]/gu, '')
    .toLowerCase();
}

/** Removes full-width forms and invisible characters from a typed number or date. */
export function normalizeTypedText(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim();
}

export function cellText(cell: Cell): string {
  if (typeof cell !== 'object') return String(cell);
  return 'date' in cell ? cell.date : cell.error;
}
