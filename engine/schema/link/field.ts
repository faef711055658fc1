import { map, max, omit, pick, snakeCase } from 'lodash-es';
import { BOOLEAN_OPTIONS } from '../field-types/choice.ts';
import type { ValueKind } from '../field-types/field-type.ts';
import { isSingle } from '../fields.ts';
import { attempt, type Site } from '../load/site.ts';
import type { Entity, Field } from '../model.ts';
import type { EntitySpec, FieldSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { restrictionsOf } from './restrictions.ts';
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
  'figure',
  'width',
  'blankZero',
  'ignoreCase',
  'labelPatterns',
] as const;

export function blankEntity(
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
    withheld: [],
    lifecycles: [],
    rollups: [],
    given: [],
    dropdowns: new Map(),
  };
}

export function linkKind(
  linker: Linker,
  spec: Pick<FieldSpec, 'type' | 'dictionary' | 'scale' | 'money'>,
  site: Site,
): ValueKind {
  const type = spec.type ?? site.fail('"type" is missing. Add it, or read the value with "from".');
  if (type === 'boolean') return { type, options: BOOLEAN_OPTIONS };
  if (type === 'decimal') return { type, scale: spec.scale ?? 2, ...(spec.money && { figure: 'fixed' }) };
  if (type !== 'enum' && type !== 'flags' && type !== 'tags') return { type };
  const dictionary = spec.dictionary ?? site.fail(`A field of type ${type} needs a "dictionary".`);
  const options = linker.options(dictionary, site.at('dictionary'));
  if (type === 'flags' && options.some(({ value }) => String(value).length !== 1)) {
    site.at('dictionary').fail('The values of flags must be single characters.');
  }
  if (type === 'tags' && options.some(({ value }) => typeof value !== 'string'))
    site.at('dictionary').fail('The values of tags must be text.');
  return { type, options };
}

type Essence = ValueKind & Pick<Field, 'origin' | 'target' | 'several'>;

function linkFrom(linker: Linker, entity: Entity, from: string, site: Site): Essence {
  const path = linker.path(entity, from, site);
  const end = path.at(-1) as Field;
  if (end.origin.kind === 'many') site.fail(`"${end.name}" is a many. Go on to one of its fields.`);
  const several = path.some((step) => step.several || step.origin.kind === 'many');
  return {
    ...pick(end, INHERITED),
    ...restrictionsOf(linker, [path]),
    origin: { kind: 'from', path },
    several,
  };
}

function linkFirst(linker: Linker, entity: Entity, froms: string[], site: Site): Essence {
  const paths = froms.map((from, index) => linker.path(entity, from, site.at(index)));
  const first = linkFrom(linker, entity, froms[0] ?? '', site);
  const odd = paths.findIndex(
    (path) =>
      path.at(-1)?.type !== first.type ||
      path.some(({ origin, several }) => several || origin.kind === 'many'),
  );
  if (odd >= 0) site.at(odd).fail(`Each path must lead to one value of type ${first.type}.`);
  const ends = paths.map((path) => path.at(-1) as Field);
  for (const [index, end] of ends.entries()) {
    const differing = (['options', 'target', 'unit'] as const).find((key) => end[key] !== ends[0]?.[key]);
    if (differing)
      site
        .at(index)
        .report(
          `"${end.name}" would be shown with the ${differing} of "${ends[0]?.name}". Name fields of one kind.`,
          'warning',
        );
  }
  const scale = max(map(ends, 'scale'));
  return {
    ...first,
    ...(scale && { scale }),
    ...restrictionsOf(linker, paths),
    origin: { kind: 'first', paths },
  };
}

function linkCount(linker: Linker, entity: Entity, dotted: string, site: Site): Essence {
  const path = linker.path(entity, dotted, site);
  if (path.at(-1)?.origin.kind !== 'many' || !path.slice(0, -1).every(isSingle))
    site.fail(`"count" takes a field of type many; "${dotted}" is not.`);
  return { type: 'integer', ...restrictionsOf(linker, [path]), origin: { kind: 'count', path } };
}

function linkRelation(linker: Linker, entity: Entity, spec: FieldSpec, site: Site): Essence {
  const name = spec.entity ?? site.fail(`A field of type ${spec.type} needs an "entity".`);
  const target = linker.entity(name, site.at('entity'));
  if (spec.type === 'many') {
    const by = spec.by ?? site.fail(`A field of type many needs "by": the ref of ${name} to ${entity.name}.`);
    const back = linker.field(target, by, site.at('by'));
    if (back.target !== entity || back.origin.kind !== 'column') {
      site.at('by').fail(`${name}.${by} is not a stored ref to ${entity.name}.`);
    }
    return { type: 'many', target, origin: { kind: 'many', by } };
  }
  if (!spec.match) return { type: 'ref', target, origin: { kind: 'column' } };
  const at = site.at('match');
  const { match: on, by = on } = spec;
  if (linker.field(entity, on, at).origin.kind !== 'column' || !linker.field(target, by, at).unique)
    at.fail(`"${on}" must be stored in ${entity.name}, and "${by}" unique in ${name}.`);
  return { type: 'ref', target, origin: { kind: 'match', on, by } };
}

function linkEssence(linker: Linker, entity: Entity, spec: FieldSpec, site: Site): Essence {
  if (Array.isArray(spec.from)) return linkFirst(linker, entity, spec.from, site.at('from'));
  if (spec.from) return linkFrom(linker, entity, spec.from, site.at('from'));
  if (spec.count) return linkCount(linker, entity, spec.count, site.at('count'));
  if (spec.latest) return linkLatest(linker, entity, spec.latest, site.at('latest'));
  if (spec.between) return linkElapsed(linker, entity, spec, site);
  if (spec.type === 'ref' || spec.type === 'many') return linkRelation(linker, entity, spec, site);
  return { ...linkKind(linker, spec, site), origin: { kind: 'column' } };
}

function checkNames(
  linker: Linker,
  entity: Entity,
  { name, target, type }: Field,
  spec: FieldSpec,
  site: Site,
): void {
  linker.text(spec.title, site.at('title'));
  linker.text(spec.help, site.at('help'));
  linker.audience(spec.visibleTo, site.at('visibleTo'));
  site.at('own').each(spec.own, (_, kind, at) => at.expect(kind, linker.callerKinds, 'kind of caller'));
  if (spec.issue) site.at('issue').expect(spec.issue, linker.parts.issuers, 'issuer');
  if (spec.check) site.at('check').expect(spec.check, linker.parts.checks, 'check');
  if (spec.ignoreCase && type !== 'text' && type !== 'code')
    site.at('ignoreCase').fail('Only text and codes have a letter case.');
  if (spec.scanned && type !== 'code') site.at('scanned').fail('Only a code can be scanned.');
  if (spec.shownAs) linkStoredField(linker, entity, spec.shownAs, site.at('shownAs'));
  if (spec.combinations) {
    const at = site.at('combinations');
    if (!target || linker.field(linker.entity(spec.combinations, at), name, at).target !== target)
      at.fail(`"${name}" must be the same ref here and in ${spec.combinations}.`);
  }
  const isStoredText =
    ['code', 'text'].includes(spec.type ?? '') && !spec.from && !spec.cases && entity.table;
  if (spec.encrypted && (!isStoredText || spec.personal !== 'secret' || spec.unique))
    site
      .at('encrypted')
      .fail(
        'An encrypted field is a code or a text in a table, is not unique, and has "personal": "secret".',
      );
  if (!spec.addMissing) return;
  const at = site.at('addMissing');
  if (!target) return at.fail('Only a ref can add missing rows.');
  at.at('set').each(spec.addMissing.set, (value, name, here) =>
    linkValue(value, linker.field(target, name, here), here),
  );
  for (const name of spec.addMissing.copy ?? []) {
    for (const owner of [entity, target]) linker.field(owner, name, at.at('copy'));
  }
}

export function linkField(linker: Linker, entity: Entity, name: string, spec: FieldSpec, site: Site): Field {
  if (RESERVED.includes(name) || !/^[a-z]\w*$/i.test(name)) {
    site.fail(`"${name}" cannot name a field. Use letters and digits, and none of ${RESERVED.join(', ')}.`);
  }
  if (snakeCase(name).length > 63) site.fail('The database would cut this name off. Shorten it.');
  const essence = linkEssence(linker, entity, spec, site);
  const field: Field = { name, ...essence, ...omit(spec, 'type', 'entity', 'from', 'cases') };
  if (spec.required && site.at('required').isSetAfter('table')) field.isRequiredByPatch = true;
  if (spec.scanned) field.labelPatterns = linker.labelPatterns;
  if (spec.cases) {
    const cases = site.at('cases').each(spec.cases, ({ when, value }, _, at) => ({
      when: linkWhere(linker, entity, when, at.at('when')),
      value: linkValue(value, field, at.at('value')),
    }));
    if (cases.length === 0) site.at('cases').fail('There is no usable case. Add one.');
    field.origin = { kind: 'cases', cases };
  }
  if (spec.default !== undefined) field.default = linkValue(spec.default, field, site.at('default'));
  const { target } = field;
  const dropdown = spec.dropdown ?? (target && linker.documentOf(target)?.spec.dropdowns && target.name);
  if (dropdown) field.dropdown = linker.dropdownName(dropdown, field, site.at('dropdown'));
  // The field stays usable whatever this check finds, so that one mistake is reported only once.
  attempt(() => checkNames(linker, entity, field, spec, site));
  return field;
}

/** A ref in a form or a filter needs a dropdown to pick its value from. */
export function expectDropdown({ target, dropdown }: Field, site: Site): void {
  if (target && !dropdown)
    site.fail(`There is no dropdown to pick a ${target.name} from. Add one to that entity.`);
}

export function linkStoredField(linker: Linker, entity: Entity, name: string, site: Site): Field {
  const field = linker.field(entity, name, site);
  if (field.origin.kind !== 'column' || field === entity.id)
    site.fail(`"${name}" is computed; name a stored field.`);
  return field;
}
