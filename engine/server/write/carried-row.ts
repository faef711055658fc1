/**
 * A create action that is started from a row receives no id of that row. It only gets the values that `carry` copied
 * into the form, and the user can change those, so they are checked here.
 */
import { find, uniqBy } from 'lodash-es';
import { allOf } from '../../schema/conditions.ts';
import { isEmpty, type Json, type Scalar } from '../../schema/json.ts';
import { containsFullMask, MASKED_TEXT } from '../../schema/masks.ts';
import type { Condition, Field, Input, WriteEndpoint } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { countRows } from '../query/read.ts';
import type { Draft, FieldProblem, WriteContext } from './draft.ts';
import { splitCodes } from './submission.ts';

interface CarriedInput {
  input: Input;
  /** The field of the page's row that the input's value was copied from. */
  source: Field;
}

function carriedInputs({ page, action }: WriteEndpoint): CarriedInput[] {
  return action.inputs.flatMap((input) => {
    const source = find(page.list.columns, { name: action.carry?.[input.field.name] ?? '' })?.field;
    return source ? { input, source } : [];
  });
}

/** The carried inputs that identify the row. The others, such as a description, are only initial values. */
function identifyingInputs(writer: WriteEndpoint): CarriedInput[] {
  const { id, label } = writer.page.list.entity;
  const carried = carriedInputs(writer).filter(({ source }) => !source.personal);
  const unique = carried.filter(({ source }) => source === id || source.unique);
  const keys = carried.filter(({ source }) => source === label || ['ref', 'code'].includes(source.type));
  return [unique, keys].find((some) => some.length > 0) ?? carried;
}

/** Returns one condition for each value, since a multiline input may hold one code on each line. */
function matchConditions({ input, source }: CarriedInput, value: Json | undefined): Condition[] {
  const path = [source];
  const wasEmpty: Condition = { kind: 'isNull', path };
  if (isEmpty(value)) return [wasEmpty];
  // A number may be carried into an input that takes any text.
  if (source.type === 'integer' && !/^-?(0|[1-9]\d{0,8})$/.test(String(value))) return [wasEmpty];
  const values = input.field.multiline && source.type === 'code' ? splitCodes(value) : [value as Scalar];
  return values.map((each) => ({ kind: 'any', of: [{ kind: 'in', path, values: [each] }, wasEmpty] }));
}

/** Returns a problem for each draft whose carried inputs match no row of the page that meets the action's `when`. */
export async function checkCarriedRows(
  context: WriteContext,
  writer: WriteEndpoint,
  drafts: Draft[],
): Promise<FieldProblem[]> {
  const { page, action } = writer;
  if (action.kind !== 'create' || !action.when) return [];
  const keys = identifyingInputs(writer);
  const namesOf = ({ values }: Draft): (Json | undefined)[] =>
    keys.map(({ input }) => values[input.field.name]);
  const problems: FieldProblem[] = [];
  for (const draft of uniqBy(drafts, (each) => JSON.stringify(namesOf(each)))) {
    const valueOf = ({ input }: CarriedInput): Json | undefined => draft.values[input.field.name];
    // An empty input is ignored if another one identifies the row.
    const given = keys.filter((key) => !isEmpty(valueOf(key)));
    const rows = (given.length > 0 ? given : keys).reduce<Condition[]>(
      (found, key) =>
        found.flatMap((row) => matchConditions(key, valueOf(key)).map((test) => allOf(row, test))),
      [allOf(page.list.where, action.when)],
    );
    for (const where of rows) {
      if ((await countRows(context, { entity: page.list.entity, where, select: {} })) > 0) continue;
      problems.push({
        field: keys[0]?.input.field.name,
        message: msg('所选的记录现在不能{action}，或不在本页面中', { action: msg(action.title) }),
      });
      break;
    }
  }
  return problems;
}

/** A personal column is copied into the form masked, and the mask must not be saved. */
export function rejectCarriedMasks(writer: WriteEndpoint, drafts: Draft[]): void {
  for (const { input } of carriedInputs(writer).filter(({ source }) => source.personal)) {
    const field = input.field.name;
    for (const { values, problems } of drafts)
      if (containsFullMask(values[field])) problems.push({ field, message: MASKED_TEXT });
  }
}
