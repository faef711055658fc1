import { map, max, omit, pick, snakeCase } from 'lodash-es';
import { BOOLEAN_OPTIONS } from '../field-types/choice.ts';
import type { ValueKind } from '../field-types/field-type.ts';
import { USUAL_DIGITS } from '../field-types/number.ts';
import { isSingleValued } from '../fields.ts';
import { tryLink, type SourceLocation } from '../load/source-location.ts';
import type { Entity, Field } from '../model.ts';
import type { EntitySpec, FieldSpec } from '../spec.generated.ts';
import { linkFormulaField } from './formula/field.ts';
import { linkDefault } from './default.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { checkFieldPattern } from './pattern.ts';
import { restrictionsOf } from './restrictions.ts';
import { checkSequence, sequenceSettings } from './sequence.ts';
import { linkElapsed, linkLatest } from './time-field.ts';
import { linkWhere } from './where.ts';

/** Names that rows, write calls or conditions already use. */
const RESERVED = ['id', 'ids', 'version', 'ordinalNum', 'rowActions', 'rule', 'not', 'any', 'all', 'exists'];

/** What a field read through `from` takes from the one at the end of its path. */
const INHERITED = [
  'type',
  'options',
  'target',
  'unit',
  'scale',
  'digits',
  'figure',
  'width',
  'blankZero',
  'ignoreCase',
  'labelPatterns',
] as const;

export function emptyEntity(
  name: string,
  { title, table = '', store, appendOnly }: Pick<EntitySpec, 'title' | 'table' | 'store' | 'appendOnly'>,
): Entity {
  const id: Field = {
    name: 'id',
    title: 'ID',
    type: 'ref',
    origin: { kind: 'column' },
    public: true,
    required: true,
  };
  const ordinal: Field = {
    ...id,
    name: 'ordinalNum',
    title: '序号',
    type: 'integer',
    origin: { kind: 'ordinal' },
    width: 60,
  };
  const fields = new Map([id, ordinal].map((field) => [field.name, field]));
  return {
    name,
    title,
    table,
    store,
    appendOnly,
    fields,
    id,
    label: id,
    scope: new Map(),
    locks: [],
    validations: [],
    withheld: [],
    lifecycles: [],
    automations: [],
    rollups: [],
    importGivenFields: [],
    dropdowns: new Map(),
  };
}

export function linkValueKind(
  linker: Linker,
  spec: Pick<FieldSpec, 'type' | 'dictionary' | 'scale' | 'money' | 'digits'>,
  location: SourceLocation,
): ValueKind {
  const type = spec.type ?? location.fail('"type" is missing. Add it, or read the value with "from".');
  if (type === 'boolean') return { type, options: BOOLEAN_OPTIONS };
  if (type === 'decimal')
    return { type, scale: spec.scale ?? 2, ...pick(spec, 'digits'), ...(spec.money && { figure: 'fixed' }) };
  if (type !== 'enum' && type !== 'flags' && type !== 'tags') return { type };
  const dictionary = spec.dictionary ?? location.fail(`A field of type ${type} needs a "dictionary".`);
  const options = linker.options(dictionary, location.at('dictionary'));
  if (type === 'flags' && options.some(({ value }) => String(value).length !== 1)) {
    location.at('dictionary').fail('The values of flags must be single characters.');
  }
  if (type === 'tags' && options.some(({ value }) => typeof value !== 'string'))
    location.at('dictionary').fail('The values of tags must be text.');
  return { type, options };
}

type ResolvedFieldType = ValueKind & Pick<Field, 'origin' | 'target' | 'isMultiValued'>;

function linkFrom(linker: Linker, entity: Entity, from: string, location: SourceLocation): ResolvedFieldType {
  const path = linker.path(entity, from, location);
  const end = path.at(-1) as Field;
  if (end.origin.kind === 'many') location.fail(`"${end.name}" is a many. Go on to one of its fields.`);
  const several = path.some((step) => step.isMultiValued || step.origin.kind === 'many');
  return {
    ...pick(end, INHERITED),
    ...restrictionsOf(linker, [path]),
    origin: { kind: 'from', path },
    isMultiValued: several,
  };
}

const textOrOwn = (type?: Field['type']): string | undefined => (type === 'code' ? 'text' : type);

function linkFirst(
  linker: Linker,
  entity: Entity,
  froms: string[],
  location: SourceLocation,
): ResolvedFieldType {
  const paths = froms.map((from, index) => linker.path(entity, from, location.at(index)));
  const first = linkFrom(linker, entity, froms[0] ?? '', location);
  const mismatch = paths.findIndex(
    (path) =>
      textOrOwn(path.at(-1)?.type) !== textOrOwn(first.type) ||
      path.some(({ origin, isMultiValued: several }) => several || origin.kind === 'many'),
  );
  if (mismatch >= 0) location.at(mismatch).fail(`Each path must lead to one value of type ${first.type}.`);
  const ends = paths.map((path) => path.at(-1) as Field);
  for (const [index, end] of ends.entries()) {
    const differing = (['options', 'target', 'unit'] as const).find((key) => end[key] !== ends[0]?.[key]);
    if (differing)
      location
        .at(index)
        .report(
          `"${end.name}" would be shown with the ${differing} of "${ends[0]?.name}". Name fields of one kind.`,
          'warning',
        );
  }
  const [scale, digits] = [max(map(ends, 'scale')), max(map(ends, 'digits'))];
  return {
    ...first,
    ...(ends.some(({ type }) => type === 'text') && { type: 'text' }),
    ...(scale && { scale }),
    ...(digits && { digits }),
    ...restrictionsOf(linker, paths),
    origin: { kind: 'first', paths },
  };
}

function linkCount(
  linker: Linker,
  entity: Entity,
  dotted: string,
  location: SourceLocation,
): ResolvedFieldType {
  const path = linker.path(entity, dotted, location);
  if (path.at(-1)?.origin.kind !== 'many' || !path.slice(0, -1).every(isSingleValued))
    location.fail(`"count" takes a field of type many; "${dotted}" is not.`);
  return { type: 'integer', ...restrictionsOf(linker, [path]), origin: { kind: 'count', path } };
}

function linkRelation(
  linker: Linker,
  entity: Entity,
  spec: FieldSpec,
  location: SourceLocation,
): ResolvedFieldType {
  const name = spec.entity ?? location.fail(`A field of type ${spec.type} needs an "entity".`);
  const target = linker.entity(name, location.at('entity'));
  if (spec.type === 'many') {
    const by =
      spec.by ?? location.fail(`A field of type many needs "by": the ref of ${name} to ${entity.name}.`);
    const back = linker.field(target, by, location.at('by'));
    if (back.target !== entity || back.origin.kind !== 'column') {
      location.at('by').fail(`${name}.${by} is not a stored ref to ${entity.name}.`);
    }
    return { type: 'many', target, origin: { kind: 'many', by } };
  }
  if (!spec.match) return { type: 'ref', target, origin: { kind: 'column' } };
  const at = location.at('match');
  const { match: on, by = on } = spec;
  if (linker.field(entity, on, at).origin.kind !== 'column' || !linker.field(target, by, at).unique)
    at.fail(`"${on}" must be stored in ${entity.name}, and "${by}" unique in ${name}.`);
  return { type: 'ref', target, origin: { kind: 'match', on, by } };
}

function resolveFieldType(
  linker: Linker,
  entity: Entity,
  spec: FieldSpec,
  location: SourceLocation,
): ResolvedFieldType {
  if (spec.formula !== undefined) return linkFormulaField(linker, entity, spec, location);
  if (Array.isArray(spec.from)) return linkFirst(linker, entity, spec.from, location.at('from'));
  if (spec.from) return linkFrom(linker, entity, spec.from, location.at('from'));
  if (spec.count) return linkCount(linker, entity, spec.count, location.at('count'));
  if (spec.latest) return linkLatest(linker, entity, spec.latest, location.at('latest'));
  if (spec.between) return linkElapsed(linker, entity, spec, location);
  if (spec.type === 'ref' || spec.type === 'many') return linkRelation(linker, entity, spec, location);
  return { ...linkValueKind(linker, spec, location), origin: { kind: 'column' } };
}

function checkFieldSpec(
  linker: Linker,
  entity: Entity,
  { name, target, type }: Field,
  spec: FieldSpec,
  location: SourceLocation,
): void {
  linker.text(spec.title, location.at('title'));
  linker.text(spec.help, location.at('help'));
  linker.checkAudience(spec.visibleTo, location.at('visibleTo'));
  location.at('own').each(spec.own, (_, kind, at) => at.expect(kind, linker.callerKinds, 'kind of caller'));
  if (spec.issue) location.at('issue').expect(spec.issue, linker.parts.issuers, 'issuer');
  if (spec.check) location.at('check').expect(spec.check, linker.parts.checks, 'check');
  if (spec.ignoreCase && type !== 'text' && type !== 'code')
    location.at('ignoreCase').fail('Only text and codes have a letter case.');
  if (spec.digits && type !== 'decimal')
    location
      .at('digits')
      .fail('Only a decimal has "digits". Give it the type decimal, with "scale": 0 for whole numbers.');
  const isTooLong = (limit = 0): boolean => Math.abs(limit) > 10 ** (spec.digits ?? USUAL_DIGITS);
  if (isTooLong(spec.min) || isTooLong(spec.max))
    location.report(
      '"min" or "max" has more digits than the field can hold. Make it a decimal with more "digits".',
      'warning',
    );
  if (spec.ignoreScope && !spec.formula)
    location.at('ignoreScope').fail('Only a formula has "ignoreScope". Remove it.');
  if (spec.scanned && type !== 'code') location.at('scanned').fail('Only a code can be scanned.');
  if (spec.shownAs) linkStoredField(linker, entity, spec.shownAs, location.at('shownAs'));
  if (spec.combinations) {
    const at = location.at('combinations');
    if (!target || linker.field(linker.entity(spec.combinations, at), name, at).target !== target)
      at.fail(`"${name}" must be the same ref here and in ${spec.combinations}.`);
  }
  const isStoredText =
    ['code', 'text'].includes(spec.type ?? '') && !spec.from && !spec.cases && entity.table;
  if (spec.encrypted && (!isStoredText || spec.personal !== 'secret' || spec.unique))
    location
      .at('encrypted')
      .fail(
        'An encrypted field is a code or a text in a table, is not unique, and has "personal": "secret".',
      );
  if (!spec.addMissing) return;
  const at = location.at('addMissing');
  if (!target) return at.fail('Only a ref can add missing rows.');
  at.at('set').each(spec.addMissing.set, (value, name, here) =>
    linkValue(value, linker.field(target, name, here), here),
  );
  for (const name of spec.addMissing.copy ?? []) {
    for (const owner of [entity, target]) linker.field(owner, name, at.at('copy'));
  }
}

export function linkField(
  linker: Linker,
  entity: Entity,
  name: string,
  spec: FieldSpec,
  location: SourceLocation,
): Field {
  if (RESERVED.includes(name) || !/^[a-z]\w*$/i.test(name)) {
    location.fail(
      `"${name}" cannot name a field. Use letters and digits, and none of ${RESERVED.join(', ')}.`,
    );
  }
  if (snakeCase(name).length > 63) location.fail('The database would cut this name off. Shorten it.');
  const resolvedType = resolveFieldType(linker, entity, spec, location);
  const field: Field = {
    name,
    ...resolvedType,
    ...omit(spec, 'type', 'entity', 'from', 'cases', 'default', 'after'),
  };
  // A formula's own keys cannot show what it reads to more callers.
  if (field.origin.kind === 'formula') Object.assign(field, resolvedType);
  if (spec.required && location.at('required').isSetAfter('table')) field.isRequiredByPatch = true;
  if (spec.scanned) field.labelPatterns = linker.labelPatterns;
  if (spec.cases) {
    const cases = location.at('cases').each(spec.cases, ({ when, value }, _, at) => ({
      when: linkWhere(linker, entity, when, at.at('when')),
      value: linkValue(value, field, at.at('value')),
    }));
    if (cases.length === 0) location.at('cases').fail('There is no usable case. Add one.');
    field.origin = { kind: 'cases', cases };
  }
  if (spec.default !== undefined)
    field.default = linkDefault(linker, spec.default, field, location.at('default'));
  if (spec.sequence !== undefined) Object.assign(field, sequenceSettings(field));
  const dropdown = spec.dropdown ?? (field.type === 'ref' && field.target?.name);
  if (dropdown) field.dropdown = linker.dropdownName(dropdown, field, location.at('dropdown'));
  // The field stays usable whatever this check finds, so that one mistake is reported only once.
  tryLink(() => checkFieldSpec(linker, entity, field, spec, location));
  tryLink(() => checkFieldPattern(linker, field, spec, location));
  tryLink(() => checkSequence(field, entity, location.at('sequence')));
  return field;
}

export function linkStoredField(
  linker: Linker,
  entity: Entity,
  name: string,
  location: SourceLocation,
): Field {
  const field = linker.field(entity, name, location);
  if (field.origin.kind !== 'column' || field === entity.id)
    location.fail(`"${name}" is computed; name a stored field.`);
  return field;
}
