/** Checks drafts against what their entity declares: its fields' patterns, and the rules that read no many. */
import { filter, map, reject } from 'lodash-es';
import { validationMessage } from '../../schema/field-types/form-schema.ts';
import { storedFields } from '../../schema/fields.ts';
import { isEmpty } from '../../schema/json.ts';
import { type Message, msg } from '../../schema/messages.ts';
import type { Field } from '../../schema/model.ts';
import { matchesPattern } from '../../schema/pattern.ts';
import { fieldsRead, findBreaches, newlyBroken, problemOf } from './breaches.ts';
import { changesAny, type Draft, hasChanged, type WriteContext } from './draft.ts';
import { stampsOf } from './statements.ts';

/** The pattern itself would tell most people nothing. */
function mismatchMessage({ patternMessage, example }: Field): Message {
  if (patternMessage) return msg(patternMessage);
  return typeof example === 'string'
    ? msg('格式不正确，应写作 {example}', { example })
    : validationMessage('pattern');
}

/** Only changed values are checked, so that a row that is older than a pattern can still be edited. */
export function checkPatterns({ entity }: WriteContext, drafts: Draft[]): void {
  for (const field of filter(storedFields(entity), 'pattern')) {
    for (const draft of drafts) {
      const value = draft.values[field.name];
      if (!isEmpty(value) && hasChanged(draft, field) && !matchesPattern(String(value), field.pattern))
        draft.problems.push({ field: field.name, message: mismatchMessage(field), isConflict: false });
    }
  }
}

export async function checkRules(context: WriteContext, drafts: Draft[]): Promise<void> {
  const { entity } = context;
  const rules = reject(entity.validations, 'isDeferred');
  const names = map(fieldsRead(entity, rules), 'name');
  const affected = drafts.filter((draft) => changesAny(draft, ...names));
  if (affected.length === 0) return;
  const [onCreate, onWrite] = [stampsOf(entity, context, 'create'), stampsOf(entity, context, 'write')];
  const breaches = await findBreaches(context, rules, [
    ...affected.map(({ values, before }) => ({ ...values, ...(before ? onWrite : onCreate) })),
    ...affected.flatMap(({ before }) => before ?? []),
  ]);
  let nextStored = affected.length;
  for (const [index, draft] of affected.entries()) {
    for (const rule of newlyBroken(rules, breaches[index], draft.before && breaches[nextStored++]))
      (rule.severity === 'warning' ? draft.warnings : draft.problems).push(
        problemOf(rule, context, draft.values),
      );
  }
}
