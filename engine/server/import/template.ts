import type { Readable } from 'node:stream';
import { isNumber } from '../../schema/field-types/index.ts';
import { isLongNumber } from '../../schema/field-types/number.ts';
import { isRequiredWithoutDefault } from '../../schema/fields.ts';
import { ALWAYS, type Entity, type Field, type Page } from '../../schema/model.ts';
import { titleWithUnit } from '../../schema/view/value-view.ts';
import { writeWorkbook } from '../export/workbook.ts';
import type { Context } from '../runtime.ts';
import { readRows } from '../query/read.ts';
import { importedFields } from './layout.ts';

export const NOTES_SHEET = '填写说明';

const EXAMPLES: Partial<Record<Field['type'], string>> = {
  month: '2024-03',
  day: '2024-03-15',
  instant: '2024-03-15 08:30:00',
};

/** The values that a column may hold, or an example of one. */
async function choicesOf(context: Context, { target, options, addMissing, type }: Field): Promise<string> {
  if (options)
    return options
      .filter(({ offered }) => offered !== false)
      .map(({ title }) => title)
      .join(context.t('、'));
  if (!target || addMissing) return EXAMPLES[type] ?? '';
  const rows = await readRows(context, { entity: target, where: ALWAYS, select: { label: target.label } });
  return rows
    .slice(0, 100)
    .map(({ label }) => String(label))
    .join(context.t('、'));
}

/** Builds an empty table and a sheet of notes. For a page, the columns are those of its create form. */
export async function buildTemplateWorkbook(
  context: Context,
  entity: Entity,
  page?: Page,
): Promise<Readable> {
  const { t } = context;
  const all = importedFields(entity, context);
  const formFields = page?.actions.flatMap((action) =>
    action.kind === 'create' ? action.inputs.map(({ field }) => field) : [],
  );
  const fields = formFields?.length ? formFields.filter((field) => all.includes(field)) : all;
  const headerOf = (field: Field): string =>
    titleWithUnit(field.title, field.unit, t) + (isRequiredWithoutDefault(field) ? '*' : '');
  const notes = [];
  for (const field of fields)
    notes.push([headerOf(field), await choicesOf(context, field), t(field.help ?? '')]);
  const columns = fields.map((field) => ({
    title: headerOf(field),
    width: 160,
    isText: !isNumber(field) || isLongNumber(field),
  }));
  const noteColumns = [
    { title: t('列（带 * 的必填）'), width: 180 },
    { title: t('可填的值或示例'), width: 600 },
    { title: t('说明'), width: 400 },
  ];
  return writeWorkbook([
    { name: t('数据'), columns, batches: [] },
    { name: t(NOTES_SHEET), columns: noteColumns, batches: [notes] },
  ]);
}
