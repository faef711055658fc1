/** Imports a file's valid rows in one transaction, and reports the rejected ones. */
import type { Readable } from 'node:stream';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { sql } from 'kysely';
import { chunk } from 'lodash-es';
import { rowsAllowingAction } from '../../schema/access.ts';
import { isTypeable } from '../../schema/field-types/index.ts';
import { getOrThrow, storedFields } from '../../schema/fields.ts';
import { isEmpty, type Values } from '../../schema/json.ts';
import { chooseLanguage } from '../../schema/languages.ts';
import { ALWAYS, type Condition, type Entity, type Field } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import type { ImportProgress } from '../../schema/view/views.ts';
import { writeAuditLog } from '../audit-log.ts';
import type { Context } from '../runtime.ts';
import { RequestError } from '../errors.ts';
import { encryptDrafts } from '../write/encrypt-drafts.ts';
import { applySaveRules, findOutOfScope } from '../write/validate.ts';
import { checkDependentChoices, createInputsForImport } from '../write/dependent-choices.ts';
import { inWriteTransaction, isValidDraft, formatProblem, type WriteContext } from '../write/draft.ts';
import { ownUnitValue } from '../write/form.ts';
import { isOffered, notOffered } from '../write/offered-refs.ts';
import { checkParents } from '../write/parents.ts';
import { addMissingRows } from '../write/missing-rows.ts';
import { assertRefInScope, RefLookup } from '../write/refs.ts';
import { issueDocuments } from '../documents/issued-documents.ts';
import { runAfterSave } from '../write/save.ts';
import { defaultsOf } from '../write/defaults.ts';
import { withDeferredRules } from '../write/deferred-rules.ts';
import { assignNumbers } from '../write/sequences.ts';
import { insertRows, stampsOf } from '../write/statements.ts';
import {
  duplicateProblem,
  findBatchDuplicates,
  findStoredDuplicates,
  keyTitles,
} from '../write/duplicates.ts';
import { headerNames } from './columns.ts';
import { createDisambiguators } from './combinations.ts';
import { rejectWithdrawnRows } from './exported-states.ts';
import { checkColumns, importedFields } from './layout.ts';
import { type LineDraft, createLineReader } from './line-draft.ts';
import { resolveDropdownValues } from './dropdown-values.ts';
import { readSheets } from './read-sheets.ts';
import { type TableOptions, findTable, type Table } from './table.ts';
import { checkByTrialSave } from './trial-save.ts';
import { findUnchanged } from './unchanged.ts';
import { buildRejectedRowsWorkbook } from './import-reply.ts';
import { hooksOf } from '../write/run-hooks.ts';

export interface ImportOptions extends Partial<TableOptions> {
  file: { name: string; bytes: Buffer };
  /** Ids for the entity's `import.given`, by field name. */
  given: Record<string, number | undefined>;
  dryRun: boolean;
  /** Lets an issuer fill the rows that lack its field. */
  issue?: boolean;
  /** The rows are samples. They need no import action, and may set fields that users cannot, such as a state. */
  isSeed?: boolean;
  /** Throwing from it aborts the import. */
  onProgress?: (progress: ImportProgress) => void;
  /** Stops the reading of the file. */
  signal?: AbortSignal;
  /** Runs last in the import's transaction, and is committed or rolled back with it. */
  beforeCommit?: (outcome: ImportResult, context: WriteContext) => Promise<void>;
}

export interface ImportResult {
  entity: Entity;
  table: Table;
  drafts: LineDraft[];
  unchanged: Set<LineDraft>;
  refs: RefLookup[];
  fileName: string;
  /** The values that the request gave for all rows. */
  given: Values;
}

/** This many new rows can mislead the query planner, and the embedded database never runs ANALYZE by itself. */
const ANALYZE_FROM_ROWS = 5000;
/** A dry run shows this in place of a value that would be issued or numbered. */
const TO_BE_ISSUED = '…';

/** The rows that the caller may import. Refuses a caller who may import none. */
export function importableRows(context: Context, entity: Entity): Condition {
  const where = rowsAllowingAction(context.catalog, context.caller, entity, 'import');
  if (!where)
    throw new RequestError('forbidden', msg('您没有导入{title}的权限', { title: msg(entity.title) }));
  return where;
}

export async function givenValues(
  context: Context,
  entity: Entity,
  given: ImportOptions['given'],
): Promise<Values> {
  const values: Values = {};
  for (const field of entity.importGivenFields) {
    const id = given[field.name] ?? (ownUnitValue(field, context) as number | undefined);
    if (id === undefined)
      throw new RequestError(
        'badRequest',
        msg('请指定{title}（{name}）', { title: msg(field.title), name: field.name }),
      );
    await assertRefInScope(context, field, id);
    if (!(await isOffered(context, field, id)))
      throw new RequestError('invalid', formatProblem(notOffered(field), entity));
    values[field.name] = id;
  }
  return values;
}

/** Resolves which rows the file may add, which fields it may set, and the values that all its rows share. */
async function resolveImportScope(
  context: Context,
  entity: Entity,
  { isSeed, given }: ImportOptions,
): Promise<{ where: Condition; fields: Field[]; given: Values }> {
  if (isSeed) return { where: ALWAYS, fields: storedFields(entity).filter(isTypeable), given: {} };
  return {
    where: importableRows(context, entity),
    fields: importedFields(entity, context),
    given: await givenValues(context, entity, given),
  };
}

async function readDrafts(
  table: Table,
  read: ReturnType<typeof createLineReader>,
  { onProgress }: ImportOptions,
): Promise<LineDraft[]> {
  const drafts: LineDraft[] = [];
  for (const lines of chunk(table.lines, 2000)) {
    drafts.push(...lines.map(read));
    onProgress?.({ step: 'checking', done: drafts.length, total: table.lines.length });
    await letOthersRun();
  }
  return drafts;
}

async function issueValues(context: WriteContext, field: Field, drafts: LineDraft[]): Promise<void> {
  const missing = drafts
    .filter(({ cellValues }) => isEmpty(cellValues[field.name]))
    .map(({ values }) => values);
  const issued = await getOrThrow(context.runtime.registry.issuers, field.issue ?? '')(missing, context);
  missing.forEach((values, index) => (values[field.name] = issued[index]));
}

async function saveImportedRows(
  context: WriteContext,
  drafts: LineDraft[],
  { file, onProgress }: ImportOptions,
): Promise<void> {
  const { db, entity } = context;
  await addMissingRows(context, drafts);
  const report = (done: number): void => onProgress?.({ step: 'saving', done, total: drafts.length });
  await encryptDrafts(context, drafts);
  const rows = drafts.map(({ values }) => values);
  await assignNumbers(context, entity, rows);
  await withDeferredRules(context, drafts, async () => {
    const ids = await insertRows(db, entity, rows, report);
    rows.forEach((row, index) => (row.id = ids[index]));
  });
  await runAfterSave(context, drafts);
  await issueDocuments(context, drafts);
  const after = {
    file: file.name,
    rows: rows.length,
    firstId: rows[0]?.id,
    lastId: rows.at(-1)?.id,
  };
  await writeAuditLog(context, [
    {
      action: 'import',
      pageTitle: entity.title,
      auditAction: '导入',
      label: after.file,
      changes: [{ name: '条数', value: String(rows.length) }],
      entity: entity.name,
      after,
    },
  ]);
  if (rows.length >= ANALYZE_FROM_ROWS) await sql`analyze ${sql.table(entity.table)}`.execute(db);
}

export async function importFile(
  context: Context,
  entity: Entity,
  options: ImportOptions,
): Promise<ImportResult> {
  const { sheet, mapping = new Map<number, Field>(), issue = false, skipHidden } = options;
  const { where, fields, given } = await resolveImportScope(context, entity, options);
  const base = { ...defaultsOf(entity, context), ...stampsOf(entity, context, 'create'), ...given };
  const table = findTable(
    await readSheets(options.file.bytes, chooseLanguage(context.catalog.languages), options.signal),
    headerNames(context, entity, fields),
    { sheet, mapping, skipHidden },
  );
  checkColumns(table, entity, context, issue);
  const issued = fields.filter((field) => issue && field.issue);

  const work = async (writeContext: WriteContext): Promise<ImportResult> => {
    const refs: RefLookup[] = [];
    for (const { field } of table.columns)
      if (field?.target) refs.push(await RefLookup.load(writeContext, field));
    const disambiguators = await createDisambiguators(writeContext, refs);
    const read = createLineReader(table, {
      catalog: writeContext.catalog,
      refs,
      disambiguators,
      base,
      issuing: issue,
    });
    const drafts = await readDrafts(table, read, options);
    for (const { field } of table.columns)
      if (field) await resolveDropdownValues(writeContext, field, drafts);
    await rejectWithdrawnRows(writeContext, table, drafts);
    const unchanged = await findUnchanged(writeContext, drafts, refs);
    const newDrafts = (): LineDraft[] =>
      drafts.filter((draft) => isValidDraft(draft) && !unchanged.has(draft));

    await applySaveRules(writeContext, newDrafts(), issued);
    // A hook may have changed a key since the rows were compared with the stored ones.
    if (hooksOf(writeContext, 'beforeSave').length > 0)
      for (const [draft, duplicate] of await findStoredDuplicates(writeContext, newDrafts()))
        draft.problems.push(duplicateProblem(duplicate));
    await checkDependentChoices(
      writeContext,
      createInputsForImport(writeContext.catalog, entity),
      newDrafts(),
    );
    for (const draft of await findOutOfScope(writeContext, where, newDrafts())) {
      draft.problems.push({ message: msg('这一行不属于您可以导入的范围') });
    }
    for (const { draft, first, key } of await findBatchDuplicates(
      writeContext,
      drafts.filter(isValidDraft),
    )) {
      const message = msg('与第 {row} 行的{titles}重复', {
        row: first.line.number,
        titles: keyTitles(key),
      });
      draft.problems.push({ field: key.fields[0]?.name, message });
    }

    await checkParents(writeContext, newDrafts());

    await checkByTrialSave(writeContext, newDrafts(), issued);

    const accepted = newDrafts();
    if (options.dryRun)
      for (const { name } of [...issued, ...storedFields(entity).filter(({ sequence }) => sequence)])
        for (const { values } of accepted) values[name] ??= TO_BE_ISSUED;
    else for (const field of issued) await issueValues(writeContext, field, accepted);
    if (!options.dryRun && accepted.length > 0) await saveImportedRows(writeContext, accepted, options);
    const outcome = { entity, table, drafts, unchanged, refs, given, fileName: options.file.name };
    const rejectedRowsWorkbook = (): Readable =>
      buildRejectedRowsWorkbook(outcome, writeContext, { isShared: true });
    for (const hook of options.dryRun ? [] : context.runtime.registry.importHooks)
      await hook({ ...outcome, rejectedRowsWorkbook }, writeContext);
    await options.beforeCommit?.(outcome, writeContext);
    return outcome;
  };
  // A dry run keeps nothing, so it takes no transaction and no lock, except for a trial save.
  return options.dryRun ? work({ ...context, entity }) : inWriteTransaction(context, entity, work);
}
