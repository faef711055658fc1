import { compact, map, uniq } from 'lodash-es';
import { dropdownSpecsOf, isSearchable } from '../dropdowns.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Dropdown, Entity, Field } from '../model.ts';
import type { DropdownSpec, EntitySpec } from '../spec.generated.ts';
import type { Endpoints } from './endpoints.ts';
import type { Linker } from './linker.ts';
import { linkList } from './list.ts';

function linkSearchedField(linker: Linker, entity: Entity, name: string, location: SourceLocation): Field {
  const field = linker.field(entity, name, location);
  if (!isSearchable(field))
    location.fail(`"${name}" cannot be searched. Name a text or a code that has one value and is no secret.`);
  return field;
}

/**
 * By default, a part matches only in what the picker shows. A code that it does not show must be given whole, so that a
 * search cannot spell it out.
 */
function linkSearch(
  linker: Linker,
  { entity, label, value, columns }: Omit<Dropdown, 'search'>,
  { search, notes = [] }: DropdownSpec,
  location: SourceLocation,
): Dropdown['search'] {
  const shown = columns.filter(({ name }) => notes.includes(name));
  const named =
    search?.map((name, index) => linkSearchedField(linker, entity, name, location.at(index))) ??
    compact([entity.otherNames, ...map(shown, 'field')]).filter(isSearchable);
  const uniqueCodes = search
    ? []
    : [...entity.fields.values()].filter(
        ({ type, unique, personal }) => type === 'code' && unique && !personal,
      );
  const identifying = named.filter(({ type, personal }) => type === 'code' || personal);
  return {
    byWhole: uniq(compact([label, value, ...identifying, ...uniqueCodes])),
    byPart: uniq([label, ...named]).filter((field) => isSearchable(field) && !field.personal),
  };
}

function linkDropdown(
  linker: Linker,
  entity: Entity,
  name: string,
  spec: DropdownSpec,
  location: SourceLocation,
): Dropdown {
  const field = (key: 'label' | 'value'): Field | undefined =>
    spec[key] === undefined ? undefined : linker.field(entity, spec[key], location.at(key));
  const [label, value] = [field('label') ?? entity.label, field('value')];
  if (spec.label) linkSearchedField(linker, entity, spec.label, location.at('label'));
  const sort = spec.sort ?? { field: 'id' };
  const list = linkList(linker, entity, { ...spec, sort }, location, `/api/options/${entity.name}/${name}`);
  linker.checkAudience(spec.grant, location.at('grant'));
  const own = compact([label, entity.parent, value]).map((each) => ({
    name: each.name,
    title: each.title,
    field: each,
  }));
  const dropdown = {
    ...list,
    name,
    label,
    value,
    columns: [...own, ...list.columns],
    isImplicit: !location.isDeclared,
    grant: spec.grant,
    needsPage: spec.needsPage,
    notes: spec.notes?.map((note) =>
      location.at('notes').expect(note, Object.keys(spec.columns ?? {}), 'column'),
    ),
  };
  return { ...dropdown, search: linkSearch(linker, dropdown, spec, location.at('search')) };
}

export function linkDropdowns(
  linker: Linker,
  endpoints: Endpoints,
  entity: Entity,
  spec: EntitySpec,
  location: SourceLocation,
): void {
  location.each(dropdownSpecsOf(spec), (dropdownSpec, name, at) => {
    const dropdown = linkDropdown(linker, entity, name, dropdownSpec, at);
    entity.dropdowns.set(name, dropdown);
    endpoints.addReader(dropdown.address, { kind: 'dropdown', dropdown }, at);
  });
}
