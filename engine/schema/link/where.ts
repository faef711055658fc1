import { castArray, size, uniq } from 'lodash-es';
import { isDate, isNumber, typeOf } from '../field-types/index.ts';
import { isSingleValued } from '../fields.ts';
import { isObject, type Json } from '../json.ts';
import type { SourceLocation } from '../load/source-location.ts';
import {
  ALWAYS,
  type Condition,
  type Entity,
  type Field,
  NOW,
  type Operand,
  type Path,
  type Relation,
} from '../model.ts';
import type { Linker } from './linker.ts';
import { linkOperand } from './literal.ts';

const COMBINERS = ['rule', 'not', 'any', 'all', 'exists', 'whenOn'];
const ORDERINGS = ['gt', 'gte', 'lt', 'lte'] as const;

/** A thousand years, which keeps every date within four digits. */
const MAX_OFFSETS: Record<string, number> = {
  years: 1000,
  months: 12_000,
  days: 365_000,
  minutes: 525_600_000,
};

function entriesOf(json: unknown, location: SourceLocation): [string, Json][] {
  return isObject(json)
    ? Object.entries(json)
    : location.fail('Expected an object such as { "field": value }.');
}

export function linkWhere(
  linker: Linker,
  entity: Entity,
  where: unknown,
  location: SourceLocation,
): Condition {
  if (where === undefined) return ALWAYS;
  const of = entriesOf(where, location).map(([key, json]) =>
    linkEntry(linker, entity, key, json, location.at(key)),
  );
  return of.length === 1 && of[0] ? of[0] : { kind: 'all', of };
}

function linkEntry(
  linker: Linker,
  entity: Entity,
  key: string,
  json: Json,
  location: SourceLocation,
): Condition {
  switch (key) {
    case 'rule':
      return { kind: 'all', of: castArray(json).map((name) => linker.rule(entity, String(name), location)) };
    case 'not':
      return { kind: 'not', of: linkWhere(linker, entity, json, location) };
    case 'any':
    case 'all':
      if (!Array.isArray(json)) return location.fail(`"${key}" takes a list of conditions.`);
      return {
        kind: key,
        of: json.map((each, index) => linkWhere(linker, entity, each, location.at(index))),
      };
    case 'whenOn':
      return {
        kind: 'parameter',
        name: location.expect(String(json), linker.parametersOf('boolean'), 'parameter that is on or off'),
      };
    case 'exists':
      return {
        kind: 'all',
        of: entriesOf(json, location).map(([name, where]) =>
          linkExists(linker, entity, name, where, location.at(name)),
        ),
      };
    default:
      location.expect(
        key.split('.')[0] ?? key,
        [...linker.fieldNames(entity), ...COMBINERS],
        `field of ${entity.name}`,
      );
      return linkFieldCondition({ linker, entity }, linker.path(entity, key, location), json, location);
  }
}

function linkExists(
  linker: Linker,
  entity: Entity,
  dotted: string,
  where: Json,
  location: SourceLocation,
): Condition {
  const path = linker.path(entity, dotted, location);
  const { origin, target } = path.at(-1) as Field;
  if (origin.kind !== 'many' || !target)
    return location.fail(`"exists" takes a field of type many; "${dotted}" is not.`);
  return { kind: 'exists', path, where: linkWhere(linker, target, where, location) };
}

/** The linker, and the entity whose rows a condition tests. */
interface ConditionContext {
  linker: Linker;
  entity: Entity;
}

/** Links a comparison of two fields of one row. An instant is compared with a day by its date. */
function linkRelation(
  { linker, entity }: ConditionContext,
  path: Path,
  op: Relation,
  dotted: Json,
  location: SourceLocation,
): Condition {
  const other = linker.path(entity, String(dotted), location);
  const ends = [path.at(-1), other.at(-1)] as Field[];
  const types = uniq(
    ends.map((end) => (isNumber(end) ? 'number' : end.type === 'instant' ? 'day' : end.type)),
  );
  if (types.length > 1 || ![...path, ...other].every(isSingleValued))
    location.fail('The two fields must each have one value, of the same type.');
  return { kind: 'relate', path, op, other };
}

function linkFieldCondition(
  context: ConditionContext,
  path: Path,
  json: Json,
  location: SourceLocation,
): Condition {
  const field = path.at(-1) as Field;
  if (field.origin.kind === 'many' || field.origin.kind === 'ordinal') {
    location.fail(`"${field.name}" has no value to compare. A field of type many goes under "exists".`);
  }
  if (!isObject(json))
    return {
      kind: 'in',
      path,
      values: castArray(json).map((each) => linkConditionOperand(context, each, field, location)),
    };
  if (json.field && size(json) === 1)
    return linkRelation(context, path, 'eq', json.field, location.at('field'));
  if (Object.keys(json).length === 0)
    location.fail('An empty test holds for every row. Give an operator, or remove it.');
  const of = Object.entries(json).map(([op, value]): Condition => {
    const at = location.at(op);
    const ordering = ORDERINGS.find(
      (each) => each === at.expect(op, [...ORDERINGS, 'not', 'isNull', 'isCaller'], 'operator'),
    );
    if (ordering) {
      if (!typeOf(field).operators.includes('range')) {
        at.fail(
          `"${op}" does not fit "${field.name}", which is of type ${field.type}. Give a value or a list.`,
        );
      }
      if (isObject(value) && value.field)
        return linkRelation(context, path, ordering, value.field, at.at('field'));
      return { kind: 'compare', path, op: ordering, value: linkConditionOperand(context, value, field, at) };
    }
    if (op === 'not') return { kind: 'not', of: linkFieldCondition(context, path, value, at) };
    if (typeof value !== 'boolean') at.fail(`"${op}" takes true or false.`);
    if (op === 'isCaller' && field.type !== 'text' && field.type !== 'code')
      at.fail('"isCaller" takes a field that holds a login.');
    const test: Condition = { kind: op === 'isCaller' ? op : 'isNull', path };
    return value ? test : { kind: 'not', of: test };
  });
  return { kind: 'all', of };
}

export function linkConditionOperand(
  { linker }: Pick<ConditionContext, 'linker'>,
  json: Json,
  field: Field,
  location: SourceLocation,
): Operand {
  if (isDate(field) && json === 'today') return {};
  if (field.type === 'instant' && json === NOW) return NOW;
  if (isDate(field) && isObject(json)) {
    for (const [unit, count] of Object.entries(json)) {
      const at = location.at(unit);
      at.expect(
        unit,
        ['years', 'months', 'days', ...(field.type === 'instant' && size(json) === 1 ? ['minutes'] : [])],
        'offset from today',
      );
      if (
        !Number.isInteger(count) &&
        !linker.parametersOf('integer').includes(String(count).replace(/^-/, ''))
      )
        at.fail('An offset from today is a whole number, or the name of a parameter that is one.');
      if (Math.abs(Number(count)) > (MAX_OFFSETS[unit] ?? 0))
        at.fail('An offset from today is at most 1000 years.');
    }
    return json;
  }
  if (typeof json === 'object')
    return location.fail('Expected a value. To ask for an empty field, use "isNull".');
  return linkOperand(json, field, location);
}
