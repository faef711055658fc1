/** Reads rows and their lines into snapshots, with a fixed number of statements for any number of rows. */
import { groupBy, map, mapValues, pick, uniq } from 'lodash-es';
import { allOf, expandPath, pathsReadBy } from '../../schema/conditions.ts';
import {
  type BlockContent,
  type DocumentColumn,
  type DocumentTemplate,
  type LinesContent,
  rowFieldsOf,
} from '../../schema/document-model.ts';
import { displayValue, isFile, isNumber, isTypeable, typeOf } from '../../schema/field-types/index.ts';
import { storedFields, targetOf } from '../../schema/fields.ts';
import { isEmpty, type Json, type Row } from '../../schema/json.ts';
import { createTranslator, msg, type Translate } from '../../schema/messages.ts';
import { ALWAYS, type Catalog, type Entity, type Field } from '../../schema/model.ts';
import { translatorFor } from '../../schema/translations.ts';
import { kindView, titleWithUnit } from '../../schema/view/value-view.ts';
import { RequestError } from '../errors.ts';
import { type Query, selectAll, withIds } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import type { Context } from '../runtime.ts';
import type {
  Snapshot,
  SnapshotBlock,
  SnapshotColumn,
  SnapshotField,
  SnapshotRows,
  Wording,
} from './snapshot.ts';

/** For one table of one document. */
export const MAX_DOCUMENT_LINES = 5000;

type Shown = Pick<DocumentColumn, 'field' | 'format'>;

/** One field may be shown in two formats. */
const keyOf = ({ field, format }: Shown): string => (format ? `${field.name} as ${format}` : field.name);

function wordingOf(catalog: Catalog, write: (t: Translate) => string): Wording {
  const texts = catalog.languages.map(
    (language) => [language, write(translatorFor(catalog, language))] as const,
  );
  return uniq(map(texts, 1)).length > 1 ? Object.fromEntries(texts) : (texts[0]?.[1] ?? '');
}

function displayedValue(catalog: Catalog, value: Json | undefined, { field, format }: Shown): Wording {
  if (isEmpty(value)) return '';
  if (isFile(field)) return String(value);
  return wordingOf(catalog, (t) => {
    const text = String(displayValue(value, { ...field, ...kindView(field, t), format }));
    return field.translated ? t(text) : text;
  });
}

function manysAddedUpBy(field: Field): string[] {
  if (field.origin.kind === 'many') return [field.name];
  if (field.origin.kind !== 'formula' || field.ignoreScope) return [];
  return pathsReadBy(field).flatMap(([first]) => (first ? manysAddedUpBy(first) : []));
}

function snapshotField(field: Field): SnapshotField {
  const source = map(expandPath([field]), 'name').join('.');
  const totalOf = field.origin.kind === 'formula' ? uniq(manysAddedUpBy(field)) : undefined;
  return { paths: uniq([field.name, source]), totalOf, ...pick(field, 'title', 'visibleTo', 'personal') };
}

/** The stored fields that a scope or `withheld` is likely to read. Personal details and long texts are not copied. */
function accessFieldsOf(entity: Entity): Field[] {
  return storedFields(entity).filter((field) => isTypeable(field) && !field.personal && !field.multiline);
}

function snapshotRows(catalog: Catalog, entity: Entity, shown: Shown[], rows: Row[]): SnapshotRows {
  const byKey = Object.fromEntries(shown.map((each) => [keyOf(each), each]));
  const accessFields = selectAll(accessFieldsOf(entity));
  return {
    entity: entity.name,
    fields: mapValues(byKey, ({ field }) => snapshotField(field)),
    storedTypes: mapValues(accessFields, (field) => typeOf(field).sqlType(field)),
    rows: rows.map((row, index) => ({
      id: row.id,
      texts: mapValues(byKey, (each) =>
        displayedValue(
          catalog,
          each.field.origin.kind === 'ordinal' ? index + 1 : row[each.field.name],
          each,
        ),
      ),
      stored: mapValues(accessFields, ({ name }) => row[name] ?? null),
    })),
  };
}

/** Masks and translations are applied for each reader, so the values are read without either. */
function readPlainRows(context: Context, query: Query, limit?: number): Promise<Row[]> {
  const select = { ...selectAll(accessFieldsOf(query.entity)), ...query.select };
  return readRows({ ...context, t: createTranslator() }, { ...query, select, unmasked: true }, { limit });
}

/** The lines of each of these rows, by the row's id. */
async function readLines(
  context: Context,
  { many, by, where, sort, columns }: LinesContent,
  ids: number[],
): Promise<Record<number, Row[]>> {
  if (ids.length === 0) return {};
  const query: Query = {
    entity: targetOf(many),
    where: allOf(where, { kind: 'in', path: [by], values: ids }),
    select: selectAll([by, ...map(columns, 'field')]),
    sort,
  };
  const lines = groupBy(await readPlainRows(context, query, ids.length * MAX_DOCUMENT_LINES + 1), by.name);
  if (Object.values(lines).some(({ length }) => length > MAX_DOCUMENT_LINES))
    throw new RequestError(
      'tooManyRows',
      msg('单据中的“{title}”最多只能有 {limit} 行', { title: msg(many.title), limit: MAX_DOCUMENT_LINES }),
    );
  return lines;
}

function snapshotColumn(catalog: Catalog, column: DocumentColumn): SnapshotColumn {
  return {
    key: keyOf(column),
    title: wordingOf(catalog, (t) => titleWithUnit(column.title, column.unit, t)),
    isNumber: isNumber(column.field),
    ...pick(column, 'hideEmpty', 'wide'),
  };
}

function snapshotBlock(catalog: Catalog, block: BlockContent, lines: Row[]): SnapshotBlock {
  const translated = (text: string): Wording => wordingOf(catalog, (t) => t(text));
  switch (block.kind) {
    case 'heading':
      return { kind: block.kind, text: translated(block.text.text), level: block.level };
    case 'text':
      return { kind: block.kind, text: translated(block.text.text), align: block.align };
    case 'fields':
    case 'totals':
      return { kind: block.kind, columns: block.columns.map((column) => snapshotColumn(catalog, column)) };
    case 'lines':
      return {
        kind: block.kind,
        many: snapshotField(block.many),
        columns: block.columns.map((column) => snapshotColumn(catalog, column)),
        lines: snapshotRows(catalog, targetOf(block.many), block.columns, lines),
      };
    case 'qr':
      return {
        kind: block.kind,
        content: block.content.text,
        caption: block.caption && translated(block.caption.text),
      };
    case 'signatures':
      return {
        kind: block.kind,
        signatures: block.signatures.map(({ title, picture, caption }) => ({
          title: translated(title),
          picture: picture?.name,
          caption: caption && translated(caption.text),
        })),
      };
  }
}

/** A snapshot for each of the rows, as far as the context's scope reaches them and their lines. */
export async function takeSnapshots(
  context: Context,
  entity: Entity,
  template: DocumentTemplate,
  ids: number[],
): Promise<Snapshot[]> {
  const { catalog } = context;
  const { title, blocks } = template;
  const rows = await readPlainRows(context, {
    entity,
    where: withIds(entity, ids, ALWAYS),
    select: selectAll(rowFieldsOf(template)),
    offers: Object.fromEntries(blocks.map(({ name, when }) => [name, when])),
  });
  const shows = ({ rowActions }: Row, name: string): boolean => (rowActions as string[]).includes(name);
  const lines = new Map<BlockContent, Record<number, Row[]>>();
  for (const block of blocks) {
    const showing = rows.filter((row) => shows(row, block.name));
    if (block.kind === 'lines') lines.set(block, await readLines(context, block, map(showing, 'id')));
  }
  return rows.map((row) => {
    const own = blocks.filter(({ name }) => shows(row, name));
    const shown = [
      ...rowFieldsOf({ ...template, blocks: own }).map((field) => ({ field })),
      ...own.flatMap((block) => (block.kind === 'fields' || block.kind === 'totals' ? block.columns : [])),
    ];
    return {
      languages: catalog.languages,
      title: wordingOf(catalog, (t) => t(title.text)),
      own: snapshotRows(catalog, entity, shown, [row]),
      blocks: own.map((block) => snapshotBlock(catalog, block, lines.get(block)?.[row.id] ?? [])),
    };
  });
}
