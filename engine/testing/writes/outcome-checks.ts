/** Checks what an accepted write has stored in its row. */
import assert from 'node:assert/strict';
import { isEqual, isMatch, isObject, map, omit, omitBy, some } from 'lodash-es';
import { storedFields } from '../../schema/fields.ts';
import { isEmpty, type Json, type Row, type Values } from '../../schema/json.ts';
import { valuesSetBy } from '../../schema/link/lifecycle.ts';
import type { Transition } from '../../schema/model.ts';
import type { Accepted } from './fill-in.ts';

/** A structure may be stored with more in it than was sent. */
function expectValues(found: Values, expected: Values, where: string): void {
  for (const [name, value = null] of Object.entries(expected)) {
    const stored: Json = found[name] ?? null;
    assert.ok(
      isObject(value) && isObject(stored) ? isMatch(stored, value) : stored === value,
      `${name} is ${JSON.stringify(stored)} ${where}, not ${JSON.stringify(value)}`,
    );
  }
}

function checkPrefilled({ action: { inputs, transition }, form, row }: Accepted): void {
  if (!form || !row || (transition && !transition.prefilled)) return;
  const shown = inputs.filter(
    ({ field }) => !field.personal && !field.translated && some(form.inputs, { name: field.name }),
  );
  const stored = Object.fromEntries(shown.map(({ field: { name } }) => [name, row[name]]));
  expectValues(form.values, stored, 'in the form');
}

function checkStamps({ action, caller }: Accepted, after: Row): void {
  const marks = { user: caller.name, login: caller.login, unit: caller.unit?.name ?? caller.name };
  for (const [name, mark] of Object.entries(action.transition?.stamps ?? {})) {
    if (mark === 'time') assert.ok(after[name], `${name} has not been stamped`);
    else expectValues(after, { [name]: marks[mark] }, 'once stamped');
  }
}

/**
 * Checks that no other field changed. Plugins may change any field, and triggers may change read-only ones, so those
 * are exempt.
 */
function checkOtherFields(accepted: Accepted, after: Row): void {
  const { action, row, values } = accepted;
  const { entity, effect, set, transition } = action;
  if (!row || (entity.onSave ?? entity.afterSave ?? entity.store ?? effect)) return;
  const unwatched = storedFields(entity).filter(
    ({ stamp, readOnly }) => readOnly ?? stamp?.startsWith('write'),
  );
  const named = [...map(unwatched, 'name'), ...Object.keys({ ...values, ...set, ...transition?.stamps })];
  expectValues(after, omit(row, named, automatedFields(accepted)), 'although the write does not name it');
}

/** An effect may take the next transition at once, as an automatic approval does. */
function tookNextTransition({ action: { entity, effect, transition }, row }: Accepted, after: Row): boolean {
  const lifecycle = entity.lifecycles.find(({ transitions }) => transitions.has(transition?.name ?? ''));
  if (!effect || !transition || !lifecycle) return false;
  const state = after[lifecycle.field.name];
  const isNext = ({ from, to }: Transition): boolean =>
    to === state && from.kind === 'in' && from.values.includes(transition.to);
  return (
    state !== transition.to &&
    state !== row?.[lifecycle.field.name] &&
    [...lifecycle.transitions.values()].some(isNext)
  );
}

/** The fields of the written row that one of its entity's automations may change. */
function automatedFields({ action: { entity } }: Accepted): string[] {
  const updates = entity.automations.flatMap((automation) => automation.updates);
  return updates.flatMap((update) =>
    update.entity === entity ? update.assignments.map(({ field }) => field.name) : [],
  );
}

export function checkOutcome(accepted: Accepted): void {
  const { action, row, values, after, reply } = accepted;
  assert.equal(reply.changed, 1, `the reply counts ${reply.changed} changed rows`);
  if (action.kind === 'remove')
    // A store's row may go back to what the files say.
    return assert.ok(!after || (action.entity.store && !isEqual(after, row)), 'the row is still there');
  assert.ok(after, 'the row is not there afterwards');
  checkPrefilled(accepted);
  // A rule may fill in what was left empty.
  expectValues(after, omit(omitBy(values, isEmpty), automatedFields(accepted)), 'afterwards');
  if (tookNextTransition(accepted, after)) return;
  expectValues(after, omit(valuesSetBy(action, row), automatedFields(accepted)), 'afterwards');
  checkStamps(accepted, after);
  checkOtherFields(accepted, after);
}
