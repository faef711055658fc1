import { keyBy, map, max, reject } from 'lodash-es';
import { dayOf, shiftDay } from '../../../engine/schema/calendar.ts';
import { showValue } from '../../../engine/schema/field-types/index.ts';
import { named } from '../../../engine/schema/fields.ts';
import { complaint } from '../../../engine/schema/form-schema.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { caseKey } from '../../../engine/schema/letter-case.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { takeTurn } from '../../../engine/server/database/database.ts';
import { catalogIn, type Context } from '../../../engine/server/platform.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { logWritten } from '../../../engine/server/write/describe.ts';
import { type Draft, isSound, touches, type Writing } from '../../../engine/server/write/draft.ts';
import { addRows, revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { APPROVAL } from '../../archive/codes.ts';
import { asksForDeadline, checkNewDeadline } from '../../supervision/server/deadlines.ts';

const FROM_WARNING = 'warning';

function usualDeadline({ platform, now }: Context, { divisionCode }: Values): string {
  const { value } = named(catalogIn(platform, String(divisionCode)).parameters, 'rectificationDays');
  return shiftDay(dayOf(now), { days: Number(value) });
}

/**
 * An annual report has no number, so it is identified by its year. A call that gives none means the station's latest.
 */
async function latestReturn(writing: Writing, stationId: unknown): Promise<string | undefined> {
  const returns = await storedWith(writing, 'annualAudit', 'stationId', [stationId]);
  return max(map(reject(returns, { state: APPROVAL.withdrawn }), 'year'))?.toString();
}

/**
 * A source record can have one problem for each station, until that is cancelled. Without a source, the same text is a
 * duplicate while the problem is open.
 */
function isRepeatOf(values: Values, stored: Row): boolean {
  if (stored.source !== values.source || stored.state === 'cancelled') return false;
  const same = (name: string): boolean =>
    caseKey(String(stored[name] ?? '')) === caseKey(String(values[name] ?? ''));
  if (values.sourceNo && values.source !== 'other') return same('sourceNo');
  return stored.state !== 'closed' && ['sourceNo', 'title', 'description'].every(same);
}

/** This is not declared as the entity's `identity`, because duplicates that are already stored must remain editable. */
async function expectFirst(writing: Writing, { values, problems }: Draft): Promise<void> {
  // Filing a warning adds its problem without this rule while holding the warnings' lock, so that lock is used for it.
  await takeTurn(writing.db, values.source === FROM_WARNING ? 'warning' : 'problem');
  const stored = await storedWith(writing, 'problem', 'stationId', [values.stationId]);
  const first = stored.find((problem) => isRepeatOf(values, problem));
  if (first)
    problems.push({
      message: phrase('已登记过问题“{title}”，请在问题台账中办理', { title: String(first.title) }),
      isConflict: true,
    });
}

export const problemRule: SaveRule = async (drafts, writing) => {
  const stations = keyBy(await storedWith(writing, 'station', 'id', map(drafts, 'values.stationId')), 'id');
  for (const draft of drafts) {
    const { values, before, problems } = draft;
    if (!before) {
      values.divisionCode = stations[Number(values.stationId)]?.divisionCode;
      values.deadline ??= usualDeadline(writing, values);
      if (values.source === FROM_WARNING)
        problems.push({ field: 'source', message: phrase('请在智能预警中把预警转为问题') });
      if (writing.action?.carry) {
        if (values.source === 'audit') values.sourceNo ??= await latestReturn(writing, values.stationId);
        if (!values.sourceNo) problems.push({ field: 'sourceNo', message: complaint('required') });
      }
    }
    if (asksForDeadline(writing) || touches(draft, 'deadline')) checkNewDeadline(writing, draft);
    if (isSound(draft) && (!before || before.state === 'cancelled')) await expectFirst(writing, draft);
  }
};

/** The station can read the problem but not the warning, so the problem repeats everything that was found. */
export const fileProblems: Effect = async (warnings, writing) => {
  const shown = (warning: Values, name: string): string =>
    String(showValue(warning[name], named(writing.entity.fields, name)));
  const problems = warnings.map((warning): Values => ({
    stationId: warning.stationId,
    divisionCode: warning.divisionCode,
    title: `${shown(warning, 'kind')} ${shown(warning, 'week')} ~ ${shiftDay(String(warning.week), { days: 6 })}`,
    description: [warning.reason, ...shown(warning, 'grounds').split('; ')].join('\n'),
    source: FROM_WARNING,
    sourceNo: warning.warningNo,
    deadline: usualDeadline(writing, warning),
  }));
  const ids = await addRows(writing, 'problem', problems);
  const deed = writing.action?.title;
  const ledger = turnTo(writing, 'problem', deed);
  await logWritten(
    ledger,
    problems.map((after, index) => ({ row: { ...after, id: ids[index] ?? 0 }, after })),
    { action: 'effect', place: ledger.entity.title, deed },
  );
  await revise(
    turnTo(writing, 'warning', deed),
    warnings.map(({ id }, index) => ({ id, problemId: ids[index] })),
  );
};
