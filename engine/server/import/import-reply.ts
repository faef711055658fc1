/** Presents an import's result as JSON, and as a workbook of the rejected rows. */
import type { Readable } from 'node:stream';
import { some } from 'lodash-es';
import { cellText } from '../../schema/field-types/field-type.ts';
import { labelFieldOf } from '../../schema/fields.ts';
import type { Json, Values } from '../../schema/json.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import type { ImportReply, RowMessage } from '../../schema/view/views.ts';
import { writeWorkbook } from '../export/workbook.ts';
import { isValidDraft, type FieldProblem, formatProblem } from '../write/draft.ts';
import { isOrdinal } from './columns.ts';
import type { ImportResult } from './import-file.ts';
import { buildLayout } from './layout.ts';
import type { LineDraft } from './line-draft.ts';
import { buildNotices } from './notices.ts';
import { isShifted } from './table.ts';

/** Joins a row's problems into one message, placed at the column of the first. */
function messageOf(
  { line }: LineDraft,
  problems: FieldProblem[],
  { entity, table }: ImportResult,
  { t }: ViewContext,
): RowMessage {
  const field = problems[0]?.field;
  const header = table.columns.find((column) => field && column.field?.name === field)?.header;
  return {
    row: line.number,
    column: header ?? t(entity.fields.get(field ?? '')?.title ?? ''),
    field,
    Message: problems.map((problem) => t(formatProblem(problem, entity))).join(t('；')),
  };
}

/** The file's columns as they would be stored, with refs by their names. */
function buildPreview(drafts: LineDraft[], { entity, table, refs }: ImportResult): Values[] {
  const columns = [...entity.fields.values()]
    .filter(
      (field) => field.issue || field.sequence || table.columns.some((column) => column.field === field),
    )
    .map((field) => ({
      field,
      key: labelFieldOf(entity, field).name,
      names: refs.find((each) => each.field === field),
    }));
  return drafts.map(({ values, typedNames }) => {
    const cells = columns.map(({ field, key, names }): [string, Json] => {
      const value = values[field.name];
      return [key, (names ? (names.labelOf(Number(value)) ?? typedNames?.[field.name]) : value) ?? null];
    });
    return Object.fromEntries(cells);
  });
}

/** With `previewRows`, as in a dry run, the reply also has that many good rows and the layout. */
export function buildImportReply(
  outcome: ImportResult,
  context: ViewContext,
  previewRows?: number,
): ImportReply {
  const { entity, table, drafts, unchanged } = outcome;
  const good = drafts.filter(isValidDraft);
  const warnings = good
    .filter((draft) => draft.warnings.length > 0)
    .map((draft) => messageOf(draft, draft.warnings, outcome, context));
  const ignored = table.columns
    .filter((column) => !column.field && !column.partOf && !isOrdinal(column))
    .map(({ header }) => header);
  return {
    accepted: good.length - unchanged.size,
    unchanged: unchanged.size,
    rejected: drafts
      .filter((draft) => !isValidDraft(draft))
      .map((draft) => messageOf(draft, draft.problems, outcome, context)),
    ...(warnings.length > 0 && { warnings }),
    ...(ignored.length > 0 && { ignored }),
    ...buildNotices(table, context),
    ...(previewRows !== undefined && {
      rows: buildPreview(good.slice(0, previewRows), outcome),
      layout: buildLayout(table, entity, context),
    }),
  };
}

/**
 * The rejected rows under their original headers, so that the workbook can be corrected and imported again. With
 * `isShared`, personal details are left out.
 */
export function buildRejectedRowsWorkbook(
  outcome: ImportResult,
  context: ViewContext,
  { isShared = false } = {},
): Readable {
  const { t } = context;
  const added = [
    { title: t('原行号'), width: 70 },
    { title: t('未导入原因'), width: 600 },
  ];
  const kept = outcome.table.columns.filter(
    ({ header, partOf, field = partOf }) =>
      !some(added, { title: header }) && !(isShared && (!field || field.personal || field.visibleTo)),
  );
  const rows = outcome.drafts
    .filter((draft) => !isValidDraft(draft))
    .map((draft) => {
      const { row, Message } = messageOf(draft, draft.problems, outcome, context);
      const { line } = draft;
      // Each cell keeps its type, and a shifted row is put whole into its first cell, so that an uncorrected row is
      // rejected again.
      const given = isShifted(line, outcome.table)
        ? [isShared ? '' : line.cells.map(cellText).join(',')]
        : line.cells;
      return [...kept.map(({ index }) => given[index] ?? ''), row, Message];
    });
  const columns = [...kept.map(({ header }) => ({ title: header, width: 150, isText: true })), ...added];
  return writeWorkbook([{ name: t('未导入的行'), columns, batches: [rows] }]);
}
