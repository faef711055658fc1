import { keyBy, map, max } from 'lodash-es';
import {
  acquireAdvisoryLock,
  applyUpdates,
  caseKey,
  catalogFor,
  changesAny,
  type Context,
  dayOf,
  displayValue,
  type Draft,
  type Effect,
  type EntityRow,
  findStoredRows,
  getOrThrow,
  insertUnchecked,
  isValidDraft,
  logWrittenRows,
  msg,
  type SaveRule,
  shiftDay,
  switchEntity,
  validationMessage,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL } from '../../archive/index.ts';
import { checkNewDeadline, hasDeadlineInput } from '../../supervision/server/index.ts';

const FROM_WARNING = 'warning';

function defaultDeadline({ runtime, now }: Context, { divisionCode }: Values): string {
  const { value } = getOrThrow(catalogFor(runtime, String(divisionCode)).parameters, 'rectificationDays');
  return shiftDay(dayOf(now), { days: Number(value) });
}

/**
 * An annual report has no number, so it is identified by its year. A call that gives none means the station's latest.
 */
async function findLatestAuditYear(context: WriteContext, stationId: unknown): Promise<string | undefined> {
  const audits = await findStoredRows(
    withoutScope(context, "every bureau's audits count"),
    'annualAudit',
    'stationId',
    [stationId],
  );
  return max(audits.filter(({ state }) => state !== APPROVAL.withdrawn).map(({ year }) => year))?.toString();
}

/**
 * A source record can have one problem for each station, until that is cancelled. Without a source, the same text is a
 * duplicate while the problem is open.
 */
function isDuplicateOf(values: Values, stored: EntityRow): boolean {
  if (stored.source !== values.source || stored.state === 'cancelled') return false;
  const same = (name: string): boolean =>
    caseKey(String(stored[name] ?? '')) === caseKey(String(values[name] ?? ''));
  if (values.sourceNo && values.source !== 'other') return same('sourceNo');
  return stored.state !== 'closed' && ['sourceNo', 'title', 'description'].every(same);
}

/** This is not declared as the entity's `identity`, because duplicates that are already stored must remain editable. */
async function rejectDuplicate(context: WriteContext, { values, problems }: Draft): Promise<void> {
  // Filing a warning adds its problem without this rule while holding the warnings' lock, so that lock is used for it.
  await acquireAdvisoryLock(context.db, values.source === FROM_WARNING ? 'warning' : 'problem');
  const stored = await findStoredRows(
    withoutScope(context, "every bureau's problems count"),
    'problem',
    'stationId',
    [values.stationId],
  );
  const first = stored.find((problem) => isDuplicateOf(values, problem));
  if (first)
    problems.push({
      message: msg('已登记过问题“{title}”，请在问题台账中办理', { title: String(first.title) }),
      isConflict: true,
    });
}

export const problemRule: SaveRule = async (drafts, context) => {
  const stations = keyBy(
    await findStoredRows(
      withoutScope(context, "the problem takes its station's details"),
      'station',
      'id',
      map(drafts, 'values.stationId'),
    ),
    'id',
  );
  for (const draft of drafts) {
    const { values, before, problems } = draft;
    if (!before) {
      values.divisionCode = stations[Number(values.stationId)]?.divisionCode;
      values.deadline ??= defaultDeadline(context, values);
      if (values.source === FROM_WARNING)
        problems.push({ field: 'source', message: msg('请在智能预警中把预警转为问题') });
      if (context.action?.carry) {
        if (values.source === 'audit')
          values.sourceNo ??= await findLatestAuditYear(context, values.stationId);
        if (!values.sourceNo) problems.push({ field: 'sourceNo', message: validationMessage('required') });
      }
    }
    if (hasDeadlineInput(context) || changesAny(draft, 'deadline')) checkNewDeadline(context, draft);
    if (isValidDraft(draft) && (!before || before.state === 'cancelled'))
      await rejectDuplicate(context, draft);
  }
};

/** The station can read the problem but not the warning, so the problem repeats everything that was found. */
export const fileProblems: Effect = async (warnings, context) => {
  const shown = (warning: Values, name: string): string =>
    String(displayValue(warning[name], getOrThrow(context.entity.fields, name)));
  const problems = warnings.map((warning): Values => ({
    stationId: warning.stationId,
    divisionCode: warning.divisionCode,
    title: `${shown(warning, 'kind')} ${shown(warning, 'week')} ~ ${shiftDay(String(warning.week), { days: 6 })}`,
    description: [warning.reason, ...shown(warning, 'grounds').split('; ')].join('\n'),
    source: FROM_WARNING,
    sourceNo: warning.warningNo,
    deadline: defaultDeadline(context, warning),
  }));
  const ids = await insertUnchecked(context, 'problem', problems);
  const auditAction = context.action?.title;
  const problemContext = switchEntity(context, 'problem', auditAction);
  await logWrittenRows(
    problemContext,
    problems.map((after, index) => ({ row: { ...after, id: ids[index] ?? 0 }, after })),
    { action: 'effect', pageTitle: problemContext.entity.title, auditAction },
  );
  await applyUpdates(
    switchEntity(context, 'warning', auditAction),
    warnings.map(({ id }, index) => ({ id, problemId: ids[index] })),
  );
};
