/** Runs a page's create, update or remove action. It writes all of its rows or none. */
import { mapValues, union, uniqBy } from 'lodash-es';
import { getOrThrow } from '../../schema/fields.ts';
import type { Row, Values } from '../../schema/json.ts';
import { valuesSetBy } from '../../schema/link/lifecycle.ts';
import type { Input, WriteAction, WriteEndpoint } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { BULK_LIMITS } from '../../schema/protocol.ts';
import type { FieldMessage, WriteReply } from '../../schema/view/views.ts';
import type { Context } from '../runtime.ts';
import { issueDocuments } from '../documents/issued-documents.ts';
import { RequestError, tooManyRows } from '../errors.ts';
import { withCommitChecks } from '../before-commit.ts';
import { hasDeferredRules } from './deferred-rules.ts';
import { validateFormDrafts } from './validate-form.ts';
import { logWrittenRows, type LogSubject, type WrittenRow } from './log-entries.ts';
import { type Draft, inWriteTransaction, formatProblem, type WriteContext } from './draft.ts';
import { draftFromForm, rejectLockedChanges } from './form-draft.ts';
import { visibleInputs, visibleTables } from './form.ts';
import { draftLines } from './line-drafts.ts';
import { removeRow } from './remove.ts';
import { runAfterSave, saveDrafts } from './save.ts';
import { saveLines, validateLines } from './save-lines.ts';
import { stampValuesOf } from './statements.ts';
import { requireIdsByCode, lockActionRows } from './stored-rows.ts';
import { splitCodes, parseSubmission, type Submission } from './submission.ts';

/** Returns one set of form values for each row that a create adds. */
function splitForms({ each }: WriteAction, values: Values): Values[] {
  const name = each?.field.name ?? '';
  const codes = each ? splitCodes(values[name]) : [];
  if (codes.length > BULK_LIMITS.together) throw tooManyRows(BULK_LIMITS.together);
  return codes.length > 0 ? codes.map((code) => ({ ...values, [name]: code })) : [values];
}

async function buildDrafts(
  context: WriteContext,
  writer: WriteEndpoint,
  inputs: Input[],
  { ids, names, version, values }: Submission,
): Promise<Draft[]> {
  const { kind, set, namedBy, transition } = writer.action;
  const tables = visibleTables(writer.action, context.caller);
  const all = union(ids, namedBy ? await requireIdsByCode(context, namedBy, names) : []);
  const stored = kind === 'create' ? [] : await lockActionRows(context, writer, all);
  if (kind === 'create')
    return Promise.all(
      splitForms(writer.action, values).map(async (form) => {
        const draft = await draftFromForm(context, inputs, form);
        Object.assign(draft.values, set);
        await draftLines(context, draft, tables, form);
        return draft;
      }),
    );
  const stampValues = stampValuesOf(context);
  const stamps = mapValues(transition?.stamps, (mark) => stampValues[mark]);
  return Promise.all(
    stored.map(async (each) => {
      if (version !== undefined && version !== each.row.version) {
        throw new RequestError('conflict', msg('这条记录刚被他人修改过，您的修改没有保存，请重新打开后再改'));
      }
      const draft = await draftFromForm(context, inputs, values, each);
      Object.assign(draft.values, valuesSetBy(writer.action, each.row), stamps);
      await draftLines(context, draft, tables, values);
      rejectLockedChanges(draft, each);
      return draft;
    }),
  );
}

export function parseActionBody(
  { caller }: Context,
  { action }: WriteEndpoint,
  body: unknown,
  maxRows?: number,
): Submission {
  return parseSubmission(
    body,
    action,
    [...visibleInputs(action, caller), ...visibleTables(action, caller)].map(({ field }) => field.name),
    maxRows,
  );
}

/** Runs last in the write's transaction, and is committed or rolled back with it. */
type BeforeCommit = (reply: WriteReply, context: Context) => Promise<unknown>;

export function runAction(
  context: Context,
  writer: WriteEndpoint,
  body: unknown,
  beforeCommit?: BeforeCommit,
  { stopsAtWarnings = false } = {},
): Promise<WriteReply> {
  return runSubmission(context, writer, parseActionBody(context, writer, body), beforeCommit, {
    stopsAtWarnings,
  });
}

function formatWarnings(
  { t, entity }: WriteContext,
  drafts: Draft[],
  { withOutcomes = true } = {},
): FieldMessage[] {
  const warnings = drafts
    .flatMap((draft) => draft.warnings)
    .filter(({ isOutcome }) => withOutcomes || !isOutcome)
    .map((warning) => ({ field: warning.field, Message: t(formatProblem(warning, entity)) }));
  return uniqBy(warnings, 'Message');
}

function rejectWarnings(context: WriteContext, drafts: Draft[]): void {
  const warnings = formatWarnings(context, drafts, { withOutcomes: false });
  if (warnings.length > 0)
    throw new RequestError('unconfirmed', msg('尚未保存，请核对以下提示。可以修改，也可以仍然提交'), {
      warnings,
    });
}

/** Validates the write and returns its warnings, or throws its error. Whatever its rules wrote is rolled back. */
export async function dryRunAction(
  context: Context,
  writer: WriteEndpoint,
  body: unknown,
): Promise<WriteReply> {
  const { action } = writer;
  const [submission, inputs] = [
    parseActionBody(context, writer, body),
    visibleInputs(action, context.caller),
  ];
  const db = await context.db.startTransaction().execute();
  try {
    const writeContext = { ...context, db, entity: action.entity, action };
    const drafts = await buildDrafts(writeContext, writer, inputs, submission);
    await validateFormDrafts(writeContext, writer, inputs, drafts);
    // The lines' rules read their parent as it would be stored, and deferred rules read the lines too.
    const isDeferred = hasDeferredRules(action.entity);
    await withCommitChecks(db, async () => {
      if (action.tables.length > 0 || isDeferred) await saveDrafts(writeContext, drafts);
      await validateLines(writeContext, drafts);
      if (isDeferred) await saveLines(writeContext, drafts, { action: 'dryRun' });
    });
    return { changed: 0, warnings: formatWarnings(writeContext, drafts) };
  } finally {
    await db.rollback().execute();
  }
}

async function removeAll(context: WriteContext, rows: Row[], subject: LogSubject): Promise<WrittenRow[]> {
  const removed = [];
  for (const row of rows) removed.push(await removeRow(context, row, subject));
  return removed;
}

export function runSubmission(
  context: Context,
  writer: WriteEndpoint,
  submission: Submission,
  beforeCommit?: BeforeCommit,
  { stopsAtWarnings = false } = {},
): Promise<WriteReply> {
  const { page, action } = writer;
  const { entity } = action;
  const inputs = visibleInputs(action, context.caller);
  return inWriteTransaction(context, entity, async (transaction) => {
    const writeContext = { ...transaction, action };
    const drafts = await buildDrafts(writeContext, writer, inputs, submission);
    const rows = drafts.map(({ values }) => values as Row);
    if (action.kind !== 'remove') await validateFormDrafts(writeContext, writer, inputs, drafts);
    const subject = { action: `${page.id}/${action.name}`, pageTitle: page.title, auditAction: action.title };
    if (stopsAtWarnings && action.tables.length === 0) rejectWarnings(writeContext, drafts);
    const changes = await (action.kind === 'remove'
      ? removeAll(writeContext, rows, subject)
      : saveDrafts(writeContext, drafts));
    // Lines are validated once their parent is stored, so a form with lines has all its warnings only now.
    await validateLines(writeContext, drafts);
    if (stopsAtWarnings && action.tables.length > 0) rejectWarnings(writeContext, drafts);
    await saveLines(writeContext, drafts, subject);
    // An action with an effect is logged even for a row that it does not change.
    const written = rows.flatMap((row, index) => changes[index] ?? (action.effect ? { row } : []));
    await logWrittenRows(writeContext, written, subject);
    if (action.kind !== 'remove') await runAfterSave(writeContext, drafts);
    const secrets =
      action.effect &&
      (await getOrThrow(context.runtime.registry.effects, action.effect)(rows, writeContext, drafts));
    await issueDocuments(writeContext, drafts, action.transition);
    const warnings = formatWarnings(writeContext, drafts);
    const reply = {
      id: rows.length === 1 ? rows[0]?.id : undefined,
      changed: written.length,
      ...(warnings.length > 0 && { warnings }),
      ...(Array.isArray(secrets) && { secrets }),
    };
    await beforeCommit?.(reply, writeContext);
    return reply;
  });
}
