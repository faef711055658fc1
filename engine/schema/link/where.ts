import { castArray, size, uniq } from 'lodash-es';
import { isDate, isNumber, typeOf } from '../field-types/index.ts';
import { isSingle } from '../fields.ts';
import { isObject, type Json } from '../json.ts';
import type { Site } from '../load/site.ts';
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
const FURTHEST: Record<string, number> = { years: 1000, months: 12_000, days: 365_000, minutes: 525_600_000 };

function entriesOf(json: unknown, site: Site): [string, Json][] {
  return isObject(json) ? Object.entries(json) : site.fail('Expected an object such as { "field": value }.');
}

export function linkWhere(linker: Linker, entity: Entity, where: unknown, site: Site): Condition {
  if (where === undefined) return ALWAYS;
  const of = entriesOf(where, site).map(([key, json]) => linkEntry(linker, entity, key, json, site.at(key)));
  return of.length === 1 && of[0] ? of[0] : { kind: 'all', of };
}

function linkEntry(linker: Linker, entity: Entity, key: string, json: Json, site: Site): Condition {
  switch (key) {
    case 'rule':
      return { kind: 'all', of: castArray(json).map((name) => linker.rule(entity, String(name), site)) };
    case 'not':
      return { kind: 'not', of: linkWhere(linker, entity, json, site) };
    case 'any':
    case 'all':
      if (!Array.isArray(json)) return site.fail(`"${key}" takes a list of conditions.`);
      return { kind: key, of: json.map((each, index) => linkWhere(linker, entity, each, site.at(index))) };
    case 'whenOn':
      return {
        kind: 'parameter',
        name: site.expect(String(json), linker.parametersOf('boolean'), 'parameter that is on or off'),
      };
    case 'exists':
      return {
        kind: 'all',
        of: entriesOf(json, site).map(([name, where]) =>
          linkExists(linker, entity, name, where, site.at(name)),
        ),
      };
    default:
      site.expect(
        key.split('.')[0] ?? key,
        [...linker.fieldNames(entity), ...COMBINERS],
        `field of ${entity.name}`,
      );
      return linkTest({ linker, entity }, linker.path(entity, key, site), json, site);
  }
}

function linkExists(linker: Linker, entity: Entity, dotted: string, where: Json, site: Site): Condition {
  const path = linker.path(entity, dotted, site);
  const { origin, target } = path.at(-1) as Field;
  if (origin.kind !== 'many' || !target)
    return site.fail(`"exists" takes a field of type many; "${dotted}" is not.`);
  return { kind: 'exists', path, where: linkWhere(linker, target, where, site) };
}

/** The linker, and the entity whose rows a condition tests. */
interface Subject {
  linker: Linker;
  entity: Entity;
}

/** Links a comparison of two fields of one row. An instant is compared with a day by its date. */
function linkRelation(
  { linker, entity }: Subject,
  path: Path,
  op: Relation,
  dotted: Json,
  site: Site,
): Condition {
  const other = linker.path(entity, String(dotted), site);
  const ends = [path.at(-1), other.at(-1)] as Field[];
  const types = uniq(
    ends.map((end) => (isNumber(end) ? 'number' : end.type === 'instant' ? 'day' : end.type)),
  );
  if (types.length > 1 || ![...path, ...other].every(isSingle))
    site.fail('The two fields must each have one value, of the same type.');
  return { kind: 'relate', path, op, other };
}

function linkTest(subject: Subject, path: Path, json: Json, site: Site): Condition {
  const field = path.at(-1) as Field;
  if (field.origin.kind === 'many' || field.origin.kind === 'ordinal') {
    site.fail(`"${field.name}" has no value to compare. A field of type many goes under "exists".`);
  }
  if (!isObject(json))
    return { kind: 'in', path, values: castArray(json).map((each) => operand(subject, each, field, site)) };
  if (json.field && size(json) === 1) return linkRelation(subject, path, 'eq', json.field, site.at('field'));
  if (Object.keys(json).length === 0)
    site.fail('An empty test holds for every row. Give an operator, or remove it.');
  const of = Object.entries(json).map(([op, value]): Condition => {
    const at = site.at(op);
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
        return linkRelation(subject, path, ordering, value.field, at.at('field'));
      return { kind: 'compare', path, op: ordering, value: operand(subject, value, field, at) };
    }
    if (op === 'not') return { kind: 'not', of: linkTest(subject, path, value, at) };
    if (typeof value !== 'boolean') at.fail(`"${op}" takes true or false.`);
    if (op === 'isCaller' && field.type !== 'text' && field.type !== 'code')
      at.fail('"isCaller" takes a field that holds a login.');
    const test: Condition = { kind: op === 'isCaller' ? op : 'isNull', path };
    return value ? test : { kind: 'not', of: test };
  });
  return { kind: 'all', of };
}

function operand({ linker }: Subject, json: Json, field: Field, site: Site): Operand {
  if (isDate(field) && json === 'today') return {};
  if (field.type === 'instant' && json === NOW) return NOW;
  if (isDate(field) && isObject(json)) {
    for (const [unit, count] of Object.entries(json)) {
      const at = site.at(unit);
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
      if (Math.abs(Number(count)) > (FURTHEST[unit] ?? 0))
        at.fail('An offset from today is at most 1000 years.');
    }
    return json;
  }
  if (typeof json === 'object')
    return site.fail('Expected a value. To ask for an empty field, use "isNull".');
  return linkOperand(json, field, site);
}
