/** Turns written rows into log entries that an auditor can read. Personal details stay masked there too. */
import {
  compact,
  differenceWith,
  isEqual,
  map,
  mapValues,
  memoize,
  partition,
  pick,
  pickBy,
  uniq,
} from 'lodash-es';
import { mask, withoutScope } from '../../schema/access.ts';
import { displayValue } from '../../schema/field-types/index.ts';
import { storedFields } from '../../schema/fields.ts';
import { isEmpty, isObject, type Json, type Row, type Values } from '../../schema/json.ts';
import { ALWAYS, type Field } from '../../schema/model.ts';
import { toStoredText, translatorFor } from '../../schema/translations.ts';
import { getDropdown, kindView } from '../../schema/view/value-view.ts';
import { type Change, writeAuditLog, type LogEntry } from '../audit-log.ts';
import { withIds } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import { storeOf } from '../row-store.ts';
import type { LinesDraft, WriteContext } from '../write-types.ts';

export interface WrittenRow {
  /** The row as it is now, or as it was if it has been removed. */
  row: Row;
  before?: Values;
  after?: Values;
  /** The tables in which lines have changed. Each of those lines has an entry of its own. */
  tables?: LinesDraft[];
}

/** What the log says was done, and where. */
export type LogSubject = Pick<LogEntry, 'action' | 'pageTitle' | 'auditAction'>;

/** Counts the lines that were added, changed and removed, as in +2 ~1 -1. */
function describeTable({ table, changed, removed }: LinesDraft): Change {
  const [edited, added] = partition(changed, 'before');
  const counts = Object.entries({ '+': added, '~': edited, '-': removed }).flatMap(([sign, { length }]) =>
    length > 0 ? `${sign}${length}` : [],
  );
  return { name: table.field.title, value: counts.join(' ') };
}

function toLoggedValues({ entity, catalog }: WriteContext, values: Values): Values {
  return mapValues(values, (value, name) => {
    const { personal, translated } = entity.fields.get(name) ?? {};
    if (personal && !isEmpty(value)) return mask(String(value), personal);
    return translated && typeof value === 'string' ? toStoredText(catalog, value) : value;
  });
}

/** The labels of the rows that a ref has pointed at, by id. */
async function readRefLabels(
  context: WriteContext,
  field: Field,
  values: unknown[],
): Promise<Map<unknown, Json | undefined>> {
  const ids = uniq(values).filter((value) => typeof value === 'number');
  if (!field.target || ids.length === 0) return new Map();
  const entity = field.target;
  const rows = await readRows(
    withoutScope(context, 'the log names a referenced row even after a transfer has taken it out of scope'),
    {
      entity,
      where: withIds(entity, ids, ALWAYS),
      select: { label: field.dropdown ? getDropdown(context.catalog, field.dropdown).label : entity.label },
    },
  );
  return new Map(rows.map(({ id, label }) => [id, label]));
}

/** For a list or an object, returns only the entries that `other` does not have. */
function changedPart(value: Json | undefined, other: Json | undefined): Json | undefined {
  if (Array.isArray(value) && Array.isArray(other)) return differenceWith(value, other, isEqual);
  return isObject(value) && isObject(other)
    ? pickBy(value, (each, key) => !isEqual(each, other[key]))
    : value;
}

/**
 * Returns a function that formats a value of these rows as text, in the project's first language. A ref is shown as the
 * label of its row.
 */
export async function createValueFormatter(
  context: WriteContext,
  rows: (Values | undefined)[],
): Promise<(field: Field, value: Json | undefined) => string> {
  const labels = new Map<Field, Map<unknown, Json | undefined>>();
  for (const field of storedFields(context.entity))
    labels.set(field, await readRefLabels(context, field, map(rows, field.name)));
  const t = translatorFor(context.catalog);
  const kindOf = memoize((field: Field) => ({ ...field, ...kindView(field, t) }));
  return (field, value) => {
    const text = String(labels.get(field)?.get(value) ?? displayValue(value, kindOf(field)));
    return field.translated ? t(text) : text;
  };
}

async function buildLogEntries(
  context: WriteContext,
  written: WrittenRow[],
): Promise<Omit<LogEntry, 'action'>[]> {
  const { entity } = context;
  const fields = storedFields(entity).filter(({ stamp }) => !stamp);
  const format = await createValueFormatter(
    context,
    written.flatMap(({ row, before, after }) => [before, after, pick(row, entity.label.name)]),
  );

  return written.map(({ row, tables = [], ...sides }) => {
    const [before, after] = [sides.before, sides.after].map(
      (values) => values && toLoggedValues(context, values),
    );
    const changes = fields.flatMap((field): Change | [] => {
      const [was, is] = [before?.[field.name], after?.[field.name]];
      if (isEmpty(was) && isEmpty(is)) return [];
      const texts = [
        before && format(field, changedPart(was, is)),
        after && format(field, changedPart(is, was)),
      ];
      return {
        name: field.title,
        value: texts.flatMap((text) => (text === undefined ? [] : text || '-')).join(' → '),
      };
    });
    changes.push(...tables.map(describeTable));
    const own = format(entity.label, toLoggedValues(context, row)[entity.label.name]);
    const label = compact([storeOf(entity, context)?.labelPrefix?.(row, context), own]).join(' · ');
    return { entity: entity.name, rowId: row.id, label, changes, before, after };
  });
}

/** Adds an entry to the audit log for each row, with what has changed in it. */
export async function logWrittenRows(
  context: WriteContext,
  written: WrittenRow[],
  what: LogSubject,
): Promise<void> {
  await writeAuditLog(
    context,
    (await buildLogEntries(context, written)).map((entry) => ({ ...entry, ...what })),
  );
}
