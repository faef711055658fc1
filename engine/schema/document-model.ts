/** The linked form of an entity's printable documents. */
import type { Action, Column, Condition, Field, Sort } from './model.ts';
import type { DocumentBlockSpec } from './spec.generated.ts';
import type { TextTemplate } from './text-template.ts';

/** In `issuedOn`, this stands for the creation of a row. Every other name there is a transition. */
export const ON_CREATE = 'create';

export interface DocumentColumn extends Column {
  wide?: boolean;
}

export interface Signature {
  title: string;
  picture?: Field;
  caption?: TextTemplate;
}

export interface LinesContent {
  kind: 'lines';
  many: Field;
  /** The lines' ref to the document's row. */
  by: Field;
  where: Condition;
  sort: Sort;
  columns: DocumentColumn[];
}

export type BlockContent =
  | { kind: 'heading'; text: TextTemplate; level: NonNullable<DocumentBlockSpec['level']> }
  | { kind: 'text'; text: TextTemplate; align: NonNullable<DocumentBlockSpec['align']> }
  | { kind: 'fields' | 'totals'; columns: DocumentColumn[] }
  | LinesContent
  | { kind: 'qr'; content: TextTemplate; caption?: TextTemplate }
  | { kind: 'signatures'; signatures: Signature[] };

export type DocumentBlock = BlockContent & { name: string; when: Condition };

export interface DocumentTemplate {
  name: string;
  title: TextTemplate;
  /** Empty for a document that always shows the current values. */
  issuedOn: string[];
  blocks: DocumentBlock[];
}

function rowFieldsIn(block: BlockContent): Field[] {
  switch (block.kind) {
    case 'heading':
    case 'text':
      return block.text.fields;
    case 'fields':
    case 'totals':
      return block.columns.map(({ field }) => field);
    case 'lines':
      return [];
    case 'qr':
      return [...block.content.fields, ...(block.caption?.fields ?? [])];
    case 'signatures':
      return block.signatures.flatMap(({ picture, caption }) =>
        [picture ?? [], caption?.fields ?? []].flat(),
      );
  }
}

/** The fields that the document reads of its own row. */
export function rowFieldsOf({ title, blocks }: DocumentTemplate): Field[] {
  return [...title.fields, ...blocks.flatMap(rowFieldsIn)];
}

/** The fields that an action's document shows, of its row and of its lines. Other kinds of action have none. */
export function documentFieldsOf(action: Action): Field[] {
  if (action.kind !== 'document') return [];
  const columns = action.template.blocks.flatMap((block) => (block.kind === 'lines' ? block.columns : []));
  return [...rowFieldsOf(action.template), ...columns.map(({ field }) => field)];
}
