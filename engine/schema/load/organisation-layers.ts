/**
 * Derives what a kind of organisation adds to core's accounts, roles and users' page. The additions are ordinary
 * layers, so they are linked and checked like files, and a later file can patch them.
 */
import { compact, filter, findIndex, isEmpty, map, memoize } from 'lodash-es';
import { SIGNED_IN } from '../caller.ts';
import type { JsonObject } from '../json.ts';
import type { Organisation } from '../organisation.ts';
import { REGION_FIELD } from '../region-code.ts';
import type { EntitySpec, OrganisationSpec } from '../spec.generated.ts';
import { type Document, Documents } from './documents.ts';
import type { DocumentKind, Layer } from './layers.ts';
import type { Problem } from './problem.ts';
import { resolveOrganisation } from './resolve-organisation.ts';
import { tryLink } from './source-location.ts';

type Patch = [kind: DocumentKind, name: string, json: object];

/** Users see their own organisation and pick it in forms, unless its entity says otherwise. */
function entityDefaults(
  { kind, parent, byRegion }: Organisation,
  { scope = {}, dropdowns }: EntitySpec,
): object {
  // In a tree the parent counts too, because a row that is being added has no id yet.
  const paths = byRegion ? REGION_FIELD : compact(['id', parent]);
  return {
    ...(!(kind in scope || SIGNED_IN in scope) && { scope: { [kind]: paths } }),
    ...(isEmpty(dropdowns) && { dropdowns: { all: {} } }),
  };
}

function patchesOfKind(
  organisation: Organisation,
  { title, after }: OrganisationSpec,
  spec: EntitySpec,
): Patch[] {
  const { kind, entity, field, byRegion } = organisation;
  const account = {
    scope: { [kind]: byRegion ? REGION_FIELD : field },
    fields: { [field]: { title: spec.title, type: 'ref', entity } },
    forms: { general: { [field]: { when: { kind } } } },
  };
  return [
    ['dictionary', 'callerKind', { items: { [kind]: { title, after } } }],
    ['entity', 'account', account],
    ['entity', 'role', { scope: { [kind]: 'all' } }],
    ['entity', entity, entityDefaults(organisation, spec)],
  ];
}

/** An account has at most one organisation, so its unit's name and region are those of the first ref that is set. */
function patchesOfAll(organisations: Organisation[], documents: Documents): Patch[] {
  const regional = filter(organisations, 'hasRegion');
  const regionField = documents.find('entity', regional[0]?.entity ?? '')?.spec.fields[REGION_FIELD];
  const fields = {
    unitName: {
      title: '所属单位',
      from: organisations.map(({ field, label }) => `${field}.${label}`),
      width: 220,
    },
    [REGION_FIELD]: regionField && {
      title: regionField.title,
      from: regional.map(({ field }) => `${field}.${REGION_FIELD}`),
    },
  };
  const page = {
    filters: { UnitName: { op: 'contains', after: 'UserName' } },
    columns: { unitName: { after: 'roleName' } },
  };
  return [
    ['entity', 'account', { fields }],
    ['page', 'Setting/User', page],
  ];
}

/** Equal content gives the same object, so that a reload keeps what was merged and linked from it. */
const internLayer = memoize((text: string) => JSON.parse(text) as Layer);

/**
 * A patch goes right after its document's first file, so that every other file can change it. The user types go
 * before theirs, which lists the built-in kinds last.
 */
function withPatches(layers: Layer[], patches: [file: string, patch: Patch][]): Layer[] {
  const all = [...layers];
  for (const [file, [kind, name, json]] of patches.toReversed()) {
    const first = findIndex(all, { kind, name });
    if (first < 0 || isEmpty(json)) continue;
    const layer: Layer = { file, kind, name, module: all[first]?.module, json: json as JsonObject };
    all.splice(kind === 'dictionary' ? first : first + 1, 0, internLayer(JSON.stringify(layer)));
  }
  return all;
}

export function addOrganisationLayers(
  layers: Layer[],
  problems: Problem[],
): { layers: Layer[]; organisations: Map<string, Organisation> } {
  for (const { file } of layers.filter(({ kind, region }) => kind === 'organisation' && region)) {
    const message = 'All regions share the kinds of organisation. Move this file out of regions/.';
    problems.push({ severity: 'error', file, pointer: '', message });
  }
  const base = layers.filter(({ region }) => !region);
  // Mistakes in other documents are reported when those are linked, with the derived layers in place.
  const documents = new Documents(base, []);
  const declared = new Documents(filter(base, { kind: 'organisation' }), problems).all('organisation');
  const organisations: Organisation[] = [];
  const patches: [string, Patch][] = [];
  for (const document of declared) {
    const organisation = tryLink(() => resolveOrganisation(documents, document, organisations));
    if (!organisation) continue;
    const { spec } = documents.find('entity', organisation.entity) as Document<EntitySpec>;
    const { file } = document.location.position;
    organisations.push(organisation);
    for (const patch of patchesOfKind(organisation, document.spec, spec)) patches.push([file, patch]);
  }
  const [file] = map(patches, 0);
  if (file) for (const patch of patchesOfAll(organisations, documents)) patches.push([file, patch]);
  return {
    layers: withPatches(layers, patches),
    organisations: new Map(organisations.map((each) => [each.kind, each])),
  };
}
