/** The columns that an import accepts and requires. */
import { canSee } from '../../schema/access.ts';
import { normalizeName } from '../../schema/field-types/field-type.ts';
import { isDate } from '../../schema/field-types/index.ts';
import { labelFieldOf, isRequiredWithoutDefault } from '../../schema/fields.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { columnView, type ViewContext } from '../../schema/view/value-view.ts';
import type { ImportLayout } from '../../schema/view/views.ts';
import { RequestError } from '../errors.ts';
import { isOrdinal, type TableColumn } from './columns.ts';
import { LATER_DATE } from './header-words.ts';
import { notASpreadsheet } from './sheet.ts';
import type { Table } from './table.ts';
import { editableFields } from '../../schema/field-types/editable-fields.ts';

export function importedFields(entity: Entity, { caller }: ViewContext): Field[] {
  return editableFields(entity).filter(
    (field) => !entity.importGivenFields.includes(field) && canSee(field, caller),
  );
}

export function buildLayout({ columns }: Table, entity: Entity, context: ViewContext): ImportLayout {
  return {
    columns: columns
      .filter((column) => !isOrdinal(column) && !column.partOf)
      .map(({ index, header, field }) => ({ index, header, field: field?.name })),
    fields: importedFields(entity, context).map((field) => {
      const shown = labelFieldOf(entity, field);
      const view = columnView(
        { name: shown.name, title: field.title, unit: field.unit, width: shown.width, field: shown },
        context.t,
      );
      return {
        ...view,
        field: field.name,
        required: isRequiredWithoutDefault(field),
        issuable: field.issue !== undefined,
      };
    }),
  };
}

/** If such a column were skipped, a derived date, perhaps a later one, would replace its value. */
function mayBeDueDate({ group, field }: NonNullable<TableColumn['ungrouped']>): boolean {
  return isDate(field) && (LATER_DATE.test(normalizeName(group)) || /\d{4}/.test(group));
}

/**
 * Throws if a required column is missing, a field has two columns or a column's meaning is in doubt. The error carries
 * the layout and the sheets, so that the user can map the columns or choose another sheet.
 */
export function checkColumns(table: Table, entity: Entity, context: ViewContext, issuing: boolean): void {
  const found = table.columns.filter(({ field }) => field);
  const { sheetName, otherSheets } = table;
  const sheets = otherSheets.length > 0 ? [sheetName, ...otherSheets.map(({ name }) => name)] : undefined;
  const details = { layout: buildLayout(table, entity, context), sheets };
  const isGarbled = table.columns.some(({ header }) => /[^\P{Cc}\s]|\ufffd/u.test(header));
  if (!sheets && found.length === 0 && (table.columns.length < 2 || isGarbled)) throw notASpreadsheet();
  for (const { field, header, index } of found) {
    const other = found.find((column) => column.field === field && column.index > index);
    if (!other || !field) continue;
    const values = { first: header, second: other.header, title: msg(field.title) };
    throw new RequestError(
      'badRequest',
      msg('“{first}”和“{second}”两列都是{title}，请只保留一列', values),
      details,
    );
  }
  const missing = importedFields(entity, context).filter(
    (field) =>
      isRequiredWithoutDefault(field) &&
      !(issuing && field.issue) &&
      !found.some((column) => column.field === field),
  );
  for (const { header, ungrouped, partOf } of table.columns) {
    if (!ungrouped || partOf || !(missing.includes(ungrouped.field) || mayBeDueDate(ungrouped))) continue;
    const values = { header, group: ungrouped.group, title: msg(ungrouped.field.title) };
    throw new RequestError(
      missing.length > 0 ? 'missingColumn' : 'badRequest',
      msg('“{header}”列的表头带有“{group}”，无法确定它是不是{title}，请指定这一列是什么，或修改表头', values),
      details,
    );
  }
  if (missing.length === 0) return;
  const titles = missing.map(({ title }) => msg(title));
  throw new RequestError('missingColumn', msg('表格中缺少必需的列：{titles}', { titles }), details);
}
