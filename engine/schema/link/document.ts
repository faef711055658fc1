/** Links an entity's `documents`. */
import { pick, uniq } from 'lodash-es';
import { allOf, notRetired } from '../conditions.ts';
import {
  type BlockContent,
  type DocumentBlock,
  type DocumentColumn,
  type DocumentTemplate,
  ON_CREATE,
  type Signature,
} from '../document-model.ts';
import { isFile } from '../field-types/index.ts';
import { LinkAborted, type SourceLocation } from '../load/source-location.ts';
import type { Entity, Field } from '../model.ts';
import { placeholdersOf } from '../protocol.ts';
import type { DocumentBlockSpec, DocumentSpec, EntitySpec, SignatureSpec } from '../spec.generated.ts';
import type { TextTemplate } from '../text-template.ts';
import { linkMany } from './detail.ts';
import { lifecycleSpecsOf } from './lifecycle.ts';
import type { Linker } from './linker.ts';
import { linkSort } from './list.ts';
import { linkTextTemplate, linkValueField } from './text-template.ts';
import { linkWhere } from './where.ts';

/** More than this cannot be read across an A4 sheet. */
const MAX_COLUMNS = 12;

type Kind = BlockContent['kind'];

/** The keys that each kind of block takes, besides its own name, `when` and `after`. */
const BLOCK_KEYS: Record<Kind, (keyof DocumentBlockSpec)[]> = {
  heading: ['level'],
  text: ['align'],
  fields: [],
  lines: ['columns', 'where', 'sort'],
  totals: [],
  qr: ['caption'],
  signatures: [],
};

function expectPrintable(field: Field, location: SourceLocation): Field {
  if (field.personal === 'secret') location.fail(`"${field.name}" is a secret, which no document shows.`);
  if (isFile(field)) location.fail(`"${field.name}" is a file. Show it as the "picture" of a signature.`);
  return field;
}

function linkText(linker: Linker, entity: Entity, text: string, location: SourceLocation): TextTemplate {
  const template = linkTextTemplate(linker, entity, text, location);
  for (const field of template.fields) expectPrintable(field, location);
  return template;
}

function linkColumns(
  linker: Linker,
  entity: Entity,
  specs: DocumentBlockSpec['columns'],
  location: SourceLocation,
): DocumentColumn[] {
  return location.each(specs, (spec, name, at) => {
    const [path, here] = spec.field ? [spec.field, at.at('field')] : [name, at];
    linker.skipIfRemoved(entity, path, at);
    const own = entity.fields.get(path);
    const field = own?.origin.kind === 'ordinal' ? own : linkValueField(linker, entity, path, here);
    return {
      ...pick(field, 'unit'),
      ...pick(spec, 'format', 'hideEmpty', 'wide'),
      name,
      title: linker.text(spec.title, at.at('title')) ?? field.title,
      field: expectPrintable(field, here),
    };
  });
}

function linkLines(
  linker: Linker,
  entity: Entity,
  spec: DocumentBlockSpec,
  location: SourceLocation,
): BlockContent {
  const { lines = '', sort } = spec;
  const { target, by } = linkMany(linker, entity, lines, location.at('lines'));
  if (!spec.columns) location.fail('"columns" is missing. Add it.');
  const columns = linkColumns(linker, target, spec.columns, location.at('columns'));
  if (columns.length > MAX_COLUMNS)
    location.at('columns').fail(`A sheet has room for ${MAX_COLUMNS} columns. Remove some.`);
  return {
    kind: 'lines',
    many: linker.field(entity, lines, location),
    by,
    columns,
    where: allOf(
      notRetired({ retired: linker.retired(target) }),
      linkWhere(linker, target, spec.where, location.at('where')),
    ),
    sort: sort ? linkSort(linker, target, sort, location.at('sort')) : { field: target.id, order: 'asc' },
  };
}

function linkSignature(
  linker: Linker,
  entity: Entity,
  spec: NonNullable<SignatureSpec>,
  location: SourceLocation,
): Signature {
  const picture = spec.picture
    ? linkValueField(linker, entity, spec.picture, location.at('picture'))
    : undefined;
  if (picture && picture.type !== 'file')
    location.at('picture').fail(`"${picture.name}" is of type ${picture.type}. Name a field of type file.`);
  return {
    title: linker.text(spec.title, location.at('title')),
    picture,
    caption: spec.caption ? linkText(linker, entity, spec.caption, location.at('caption')) : undefined,
  };
}

/** The content of a QR code is the same in every language, so it is not registered for translation. */
function linkQrContent(linker: Linker, entity: Entity, text: string, location: SourceLocation): TextTemplate {
  const fields = uniq(placeholdersOf(text)).map((path) =>
    expectPrintable(linkValueField(linker, entity, path, location), location),
  );
  return { text, fields };
}

function linkContent(
  linker: Linker,
  entity: Entity,
  kind: Kind,
  spec: DocumentBlockSpec,
  location: SourceLocation,
): BlockContent {
  const at = location.at(kind);
  switch (kind) {
    case 'heading':
      return { kind, text: linkText(linker, entity, spec.heading ?? '', at), level: spec.level ?? 3 };
    case 'text':
      return { kind, text: linkText(linker, entity, spec.text ?? '', at), align: spec.align ?? 'left' };
    case 'fields':
    case 'totals':
      return { kind, columns: linkColumns(linker, entity, spec[kind], at) };
    case 'lines':
      return linkLines(linker, entity, spec, location);
    case 'qr':
      return {
        kind,
        content: linkQrContent(linker, entity, spec.qr ?? '', at),
        caption: spec.caption ? linkText(linker, entity, spec.caption, location.at('caption')) : undefined,
      };
    case 'signatures':
      return {
        kind,
        signatures: at.each(spec.signatures, (each, _, here) => linkSignature(linker, entity, each, here)),
      };
  }
}

function linkBlock(
  linker: Linker,
  entity: Entity,
  spec: DocumentBlockSpec,
  name: string,
  location: SourceLocation,
): DocumentBlock {
  const kinds = Object.keys(BLOCK_KEYS) as Kind[];
  const [kind, second] = kinds.filter((each) => spec[each] !== undefined);
  if (!kind || second) return location.fail(`Give exactly one of: ${kinds.join(', ')}.`);
  for (const other of kinds.filter((each) => each !== kind)) {
    const misplaced = BLOCK_KEYS[other].find((key) => spec[key] !== undefined);
    if (misplaced) location.at(misplaced).fail(`Only a block with "${other}" has "${misplaced}". Remove it.`);
  }
  const when = linkWhere(linker, entity, spec.when, location.at('when'));
  return { ...linkContent(linker, entity, kind, spec, location), name, when };
}

export function linkDocuments(
  linker: Linker,
  entity: Entity,
  spec: EntitySpec,
  location: SourceLocation,
): Map<string, DocumentTemplate> {
  const transitions = lifecycleSpecsOf(spec, location).flatMap(([each]) => Object.keys(each.transitions));
  const link = (document: DocumentSpec, name: string, at: SourceLocation): DocumentTemplate => {
    const { issuedOn = [] } = document;
    if (issuedOn.length > 0 && (!entity.table || entity.appendOnly))
      at.at('issuedOn').fail(
        'Only rows that actions write to a table can issue a document. Remove "issuedOn".',
      );
    return {
      name,
      title: linkText(linker, entity, document.title, at.at('title')),
      issuedOn: issuedOn.map((event, index) =>
        at.at('issuedOn', index).expect(event, [ON_CREATE, ...transitions], 'event'),
      ),
      blocks: at
        .at('blocks')
        .each(document.blocks, (block, key, here) => linkBlock(linker, entity, block, key, here)),
    };
  };
  return new Map(
    location
      .at('documents')
      .each(spec.documents, link)
      .map((each) => [each.name, each]),
  );
}

export function findDocument(
  linker: Linker,
  entity: Entity,
  name: string,
  location: SourceLocation,
): DocumentTemplate {
  const names = Object.keys(linker.documentOf(entity)?.spec.documents ?? {});
  if (names.length === 0) location.fail(`The entity ${entity.name} declares no "documents". Add one there.`);
  const template = entity.documents?.get(location.expect(name, names, `document of ${entity.name}`));
  // A document that is declared but not linked has reported its own problem.
  if (!template) throw new LinkAborted();
  return template;
}
