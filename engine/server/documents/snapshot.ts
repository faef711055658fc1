/**
 * A document with everything that it says, before any reader's restrictions. It refers to no template or locale, so a
 * stored one reads the same for ever. Issued documents are stored in this form: add to it, and change nothing in it.
 */
import type { Values } from '../../schema/json.ts';
import type { Language } from '../../schema/languages.ts';
import type { Field } from '../../schema/model.ts';

/** A text in each of the project's languages, or a string if it is the same in all. */
export type Wording = string | Record<Language, string>;

/** Where a value came from, and who could see it then. */
export interface SnapshotField extends Pick<Field, 'title' | 'visibleTo' | 'personal'> {
  /** The field's name, and the path that it read if that differs. The restrictions that they have later apply too. */
  paths: string[];
  /** The manys that its formula adds up. */
  totalOf?: string[];
}

export interface SnapshotRow {
  id: number;
  /** The values as they are displayed, by the keys of `fields`. */
  texts: Record<string, Wording>;
  /** The stored values from which a reader's scope is decided, since the row may later change or be deleted. */
  stored: Values;
}

export interface SnapshotRows {
  entity: string;
  fields: Record<string, SnapshotField>;
  /** The SQL type of each of the rows' `stored` values. */
  storedTypes: Record<string, string>;
  rows: SnapshotRow[];
}

export interface SnapshotColumn {
  /** A key of `fields`. */
  key: string;
  title: Wording;
  isNumber?: boolean;
  hideEmpty?: boolean;
  wide?: boolean;
}

/** A {placeholder} in a text is a key of the own row's `fields`, and so is a `picture`. */
export type SnapshotBlock =
  | { kind: 'heading'; text: Wording; level: 1 | 2 | 3 }
  | { kind: 'text'; text: Wording; align: 'left' | 'center' | 'right' }
  | { kind: 'fields' | 'totals'; columns: SnapshotColumn[] }
  | { kind: 'lines'; many: SnapshotField; columns: SnapshotColumn[]; lines: SnapshotRows }
  | { kind: 'qr'; content: string; caption?: Wording }
  | { kind: 'signatures'; signatures: { title: Wording; picture?: string; caption?: Wording }[] };

export interface Snapshot {
  languages: Language[];
  title: Wording;
  /** Has the one row that the document is about. */
  own: SnapshotRows;
  blocks: SnapshotBlock[];
}
