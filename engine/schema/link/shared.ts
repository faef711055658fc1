/**
 * Links entities and pages, the large part of a catalog that regions can share. After a save, only the changed pages
 * are linked again.
 */
import { isEqual, map, xor } from 'lodash-es';
import { Documents } from '../load/documents.ts';
import type { DocumentKind, Layer } from '../load/layers.ts';
import type { Problem } from '../load/problem.ts';
import { tryLink } from '../load/source-location.ts';
import type { Catalog, Page, RegistryNames } from '../model.ts';
import { ENGINE_PATHS } from '../protocol.ts';
import { linkApiPrefixes } from './api-prefixes.ts';
import { linkAutomations } from './automation.ts';
import { Endpoints } from './endpoints.ts';
import { linkEntity } from './entity.ts';
import { linkLineTabs } from './line-tabs.ts';
import { Linker } from './linker.ts';
import { linkAddress } from './list.ts';
import { linkOwnership } from './ownership.ts';
import { linkPage, type PageContext, registerEndpoints } from './page.ts';

/** Regions with the same layers of these kinds can share a link. */
export const SHARED_KINDS: DocumentKind[] = ['dictionary', 'trait', 'entity', 'template', 'page'];

/** The dictionaries and the entities. They do not depend on pages. */
interface LinkedEntities extends Pick<Catalog, 'entities'> {
  linker: Linker;
  endpoints: Endpoints;
}

export interface SharedLink {
  linked: Pick<Catalog, 'entities' | 'pages' | 'disabled' | 'apiPrefixes' | 'readers' | 'writers'>;
  /** Its linker has only the texts of what was newly linked, not those of reused pages. */
  context: Omit<PageContext, 'endpoints'>;
  problems: Problem[];
  layers: Layer[];
  base: LinkedEntities;
  /** What it has read from a region's other files, as JSON. */
  dependencies: string;
}

export function linkAll<D extends { name: string }, T>(all: D[], link: (document: D) => T): Map<string, T> {
  const linked = all.map((document) => [document.name, tryLink(() => link(document))] as const);
  return new Map(linked.filter((entry): entry is [string, T] => entry[1] !== undefined));
}

function linkEntities(documents: Documents, parts: RegistryNames): LinkedEntities {
  const linker = new Linker(documents, parts);
  const endpoints = new Endpoints([...ENGINE_PATHS, ...parts.paths], linkApiPrefixes(documents));
  linkAll(documents.all('dictionary'), ({ name, spec, location }) => {
    const options = linker.options(name, location);
    if (spec.endpoint)
      endpoints.addReader(
        linkAddress(spec.endpoint, `/api/dictionaries/${name}`),
        { kind: 'dictionary', options },
        location,
      );
  });
  const entities = linkAll(documents.all('entity'), (document) => linkEntity(linker, endpoints, document));
  linkOwnership(linker, [...entities.values()]);
  linkLineTabs(linker, endpoints, [...entities.values()]);
  linkAutomations(linker, [...entities.values()]);
  return { linker, endpoints, entities };
}

/**
 * What can be reused from the previous link. Problems are only found while linking, so nothing is reused if there were
 * any.
 */
function findReusable(
  before: SharedLink,
  layers: Layer[],
  documents: Documents,
): { base: LinkedEntities; pages: Map<string, Page> } | undefined {
  const changed = xor(before.layers, layers).filter(
    ({ region, kind }) => !region || SHARED_KINDS.includes(kind),
  );
  if (before.problems.length > 0 || changed.some(({ kind }) => kind !== 'page')) return undefined;
  // A report depends only on the kind and the entity of its drill-down page.
  const kindAndEntity = (among: Documents, id: string): unknown[] => {
    const spec = among.find('page', id)?.spec;
    return [spec?.kind, spec?.source?.entity];
  };
  const pages = new Map(before.linked.pages);
  for (const id of map(changed, 'name')) {
    if (
      pages.delete(id) &&
      !isEqual(kindAndEntity(before.context.linker.documents, id), kindAndEntity(documents, id))
    )
      return undefined;
  }
  return { base: before.base, pages };
}

export function linkShared(
  layers: Layer[],
  parts: RegistryNames,
  names: Pick<PageContext, 'sections' | 'settings'>,
  previous: SharedLink[],
): Omit<SharedLink, 'dependencies'> {
  const problems: Problem[] = [];
  const documents = new Documents(layers, problems);
  const reusable = previous.map((before) => findReusable(before, layers, documents)).find(Boolean);
  const base = reusable?.base ?? linkEntities(documents, parts);
  const context = { linker: reusable ? base.linker.withDocuments(documents) : base.linker, ...names };
  const endpoints = base.endpoints.copy();
  const pageDocuments = documents.all('page');
  const pages = linkAll(pageDocuments, (document) => {
    const page = reusable?.pages.get(document.name);
    if (page) registerEndpoints(endpoints, page, document.location);
    return page ?? linkPage({ ...context, endpoints }, document);
  });
  const disabled = new Set(
    pageDocuments.filter(({ spec }) => spec.enabled === false).map(({ name }) => name),
  );
  const { apiPrefixes, readers, writers } = endpoints;
  const linked = { entities: base.entities, pages, disabled, apiPrefixes, readers, writers };
  return { linked, context, problems, layers, base };
}
