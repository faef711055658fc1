/** Tells a form when to mark the inputs of fields with `requiredWhen`. The server enforces them either way. */
import { map } from 'lodash-es';
import { isDate, isNumber } from '../../schema/field-types/index.ts';
import type { InputCondition } from '../../schema/input-condition.ts';
import type { Row, Scalar, Values } from '../../schema/json.ts';
import { valuesSetBy } from '../../schema/link/lifecycle.ts';
import type { Condition, Field, Input, Ordering, WriteAction } from '../../schema/model.ts';
import { columnsRead } from '../query/tree/columns-read.ts';
import { defaultsOf } from './defaults.ts';
import { createDraft, type WriteContext } from './draft.ts';
import { findNotMatching } from './validate.ts';

/** The browser knows only the inputs' own values, and nothing of today or of other rows. */
function testOfInput(condition: Condition, inputs: Field[]): InputCondition | undefined {
  const [field, ...rest] = 'path' in condition ? condition.path : [];
  if (!field || rest.length > 0 || !inputs.includes(field)) return undefined;
  const { name } = field;
  if (condition.kind === 'isNull') return { kind: 'isNull', name };
  if (condition.kind === 'in' && !isDate(field))
    return { kind: 'in', name, values: condition.values as Scalar[] };
  if (condition.kind === 'compare' && isNumber(field))
    return { kind: 'compare', name, op: condition.op as Ordering, value: Number(condition.value) };
  return undefined;
}

/** Decides the parts of a condition that no input can change. The result is undefined if the browser cannot test the rest. */
async function toInputCondition(
  context: WriteContext,
  condition: Condition,
  inputs: Field[],
  row: Values,
): Promise<InputCondition | undefined> {
  const read = columnsRead(context.entity, [condition]);
  if (!inputs.some((field) => read.has(field))) {
    const failing = await findNotMatching(context, condition, [createDraft(row)]);
    return { kind: failing.length === 0 ? 'all' : 'any', of: [] };
  }
  if (!('of' in condition)) return testOfInput(condition, inputs);
  const parts: InputCondition[] = [];
  for (const each of [condition.of].flat()) {
    const part = await toInputCondition(context, each, inputs, row);
    if (!part) return undefined;
    parts.push(part);
  }
  return condition.kind === 'not'
    ? { kind: 'not', of: { kind: 'all', of: parts } }
    : { kind: condition.kind, of: parts };
}

/** The conditions by input name. A transition's form counts the state that it leads to. */
export async function requiredConditions(
  context: WriteContext,
  action: WriteAction,
  inputs: Input[],
  stored: Row | undefined,
): Promise<Record<string, InputCondition | undefined>> {
  const fields = map(inputs, 'field');
  const row = { ...(stored ?? defaultsOf(context.entity, context)), ...valuesSetBy(action, stored) };
  const conditions: Record<string, InputCondition | undefined> = {};
  for (const { field, when, isRequiredWhen } of context.entity.validations)
    if (isRequiredWhen && fields.includes(field))
      conditions[field.name] = await toInputCondition(context, when, fields, row);
  return conditions;
}
