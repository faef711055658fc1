import { MANAGER, ORDINARY, PUBLIC, SIGNED_IN, SYSTEM } from '../caller.ts';
import type { Organisation } from '../organisation.ts';
import { REGION_FIELD } from '../region-code.ts';
import type { EntitySpec, OrganisationSpec } from '../spec.generated.ts';
import type { Document, Documents } from './documents.ts';
import type { SourceLocation } from './source-location.ts';

const BUILT_IN_KINDS = [MANAGER, PUBLIC, ORDINARY, SIGNED_IN, SYSTEM];

function checkLabel({ name, spec }: Document<EntitySpec>, { location }: Document<OrganisationSpec>): string {
  const label = spec.label ?? Object.keys(spec.fields)[0] ?? 'id';
  const { type, from, cases, personal, visibleTo } = spec.fields[label] ?? {};
  if ((type !== 'text' && type !== 'code') || from || cases || personal || visibleTo)
    location
      .at('entity')
      .fail(
        `"${label}" cannot be an organisation's name. Set "label" in ${name} to a stored text that everybody may see.`,
      );
  return label;
}

function checkParent({ name, spec }: Document<EntitySpec>, { location }: Document<OrganisationSpec>): string {
  const { parent = '' } = spec;
  const field = spec.fields[parent];
  if (field?.type !== 'ref' || field.entity !== name || field.match || field.from)
    location
      .at('tree')
      .fail(`A tree needs a parent. Give ${name} a stored ref to itself, and name that ref as its "parent".`);
  return parent;
}

/** Checks a declaration against the files of its entity. `earlier` are the kinds that have passed already. */
export function resolveOrganisation(
  documents: Documents,
  document: Document<OrganisationSpec>,
  earlier: Organisation[],
): Organisation {
  const { name: kind, spec } = document;
  const at = (...keys: string[]): SourceLocation => document.location.at(...keys);
  if (BUILT_IN_KINDS.includes(kind)) at().fail(`"${kind}" is a built-in kind of caller. Rename this file.`);
  const entity = documents.get('entity', spec.entity, at('entity'));
  const table =
    entity.spec.table ?? at('entity').fail(`${entity.name} has no "table". Name an entity that has one.`);

  const { field = `${kind}Id`, tree = false, byRegion = false } = spec;
  const duplicate = earlier.find((other) => other.field === field);
  // A later file may patch the derived ref, but one that declares its type means another field.
  if (duplicate || documents.mergedEntity('account').fields?.[field]?.type)
    at('field').fail(
      duplicate
        ? `The kind ${duplicate.kind} uses the account's field "${field}" too. Set "field" to another name.`
        : `The entity account declares "${field}" already. Remove it there, or set "field" to another name.`,
    );

  const hasRegions = documents.find('region', 'region')?.spec.codes !== undefined;
  const hasRegion = hasRegions && entity.spec.fields[REGION_FIELD]?.type === 'code';
  if (byRegion && tree) at('tree').fail('Regions are a tree already. Remove "tree" or "byRegion".');
  if (byRegion && !hasRegion)
    at('byRegion').fail(
      hasRegions
        ? `${entity.name} has no region. Give it a stored code named "${REGION_FIELD}".`
        : 'This project has no regions. Remove "byRegion", or use "tree".',
    );
  if (spec.after) at('after').expect(spec.after, documents.names('organisation'), 'kind of organisation');
  return {
    kind,
    entity: entity.name,
    table,
    field,
    label: checkLabel(entity, document),
    parent: tree ? checkParent(entity, document) : undefined,
    hasRegion,
    byRegion,
  };
}
