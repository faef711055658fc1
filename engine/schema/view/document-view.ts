/** A document as one reader gets it. The screen and the Word file are both drawn from this, so they cannot differ. */

/** Followed by /Group/Page/action. */
export const DOCUMENTS = '/api/documents';
export const DOCUMENT_SCREEN = '/Document';
export const WORD_FILE = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';

export interface EntryView {
  title: string;
  text: string;
}

export interface LinesColumnView {
  title: string;
  align: 'left' | 'right';
  /** Its share of the table's width. */
  percent: number;
}

/** A `picture` is the data URL of a PNG or JPEG file. */
export interface SignatureView {
  title: string;
  caption: string;
  picture?: string;
}

export type BlockView =
  | { kind: 'heading'; text: string; level: 1 | 2 | 3 }
  | { kind: 'text'; text: string; align: 'left' | 'center' | 'right' }
  /** A row has one entry or two. */
  | { kind: 'fields'; rows: EntryView[][] }
  | { kind: 'lines'; columns: LinesColumnView[]; rows: string[][] }
  | { kind: 'totals'; entries: EntryView[] }
  | { kind: 'qr'; picture: string; caption: string }
  | { kind: 'signatures'; signatures: SignatureView[] };

export interface DocumentView {
  title: string;
  blocks: BlockView[];
  /** Says that the document is a draft, or that a later version has replaced it. */
  warning?: string;
  /** Says which version this is, and when it was issued. */
  issueNote?: string;
  /** The issued version that is shown. It is absent if the document shows the current values. */
  version?: number;
  /** Every issued version, oldest first. */
  versions: { version: number; issuedAt: string }[];
  /** It has masked values that the reader may ask to see in full. */
  isRevealable: boolean;
}
