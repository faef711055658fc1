import { filter, map } from 'lodash-es';
import { Documents } from '../load/documents.ts';
import type { Layer } from '../load/layers.ts';
import type { Problem } from '../load/problem.ts';
import type { Catalog, RegistryNames } from '../model.ts';
import { buildMenuTree } from '../menu-tree.ts';
import { ENGINE_LANGUAGE, FALLBACK_LANGUAGE } from '../languages.ts';
import { type SharedLink, linkAll, linkShared, SHARED_KINDS } from './shared.ts';
import { checkDashboardNames, linkDashboard } from './dashboard.ts';
import { Linker } from './linker.ts';
import { LocaleFiles } from './locales.ts';
import { linkMenu, linkParameters, linkRegion } from './region.ts';
import { linkRole, addIncludedGrants } from './role.ts';

/**
 * Merges and links one region's layers. The catalog may be served only if no problem is an error. Regions that differ
 * in nothing that a page can refer to share their entities and pages through `sharedLinks`. `previous` has the links
 * from before the last change, of which the entities and the unchanged pages are reused.
 */
export function linkCatalog(
  layers: Layer[],
  parts: RegistryNames,
  sharedLinks: Map<string, SharedLink>,
  previous: SharedLink[],
): { catalog: Catalog; problems: Problem[]; shared: SharedLink } {
  const problems: Problem[] = [];
  const documents = new Documents(layers, problems);
  const linker = new Linker(documents, parts);
  const [region, menu, parameters] = [linkRegion(linker), linkMenu(linker), linkParameters(linker)];
  const names = {
    sections: Object.keys(menu.sections),
    settings: Object.keys({ ...region.codes?.prefixes, ...region.settings }),
  };
  const own = layers.filter(({ region: code, kind }) => code && SHARED_KINDS.includes(kind));
  const parameterTypes = [linker.parametersOf('integer'), linker.parametersOf('boolean')];
  const dependencies = JSON.stringify([names, parameterTypes, documents.names('role'), linker.labelPatterns]);
  const key = JSON.stringify(map(own, 'file')) + dependencies;
  const shared = sharedLinks.get(key) ?? {
    ...linkShared(layers, parts, names, filter(previous, { dependencies })),
    dependencies,
  };
  sharedLinks.set(key, shared);

  const { pages } = shared.linked;
  const roles = addIncludedGrants(
    linker,
    linkAll(documents.all('role'), (document) => linkRole(linker, pages, document)),
  );
  const dashboards = linkAll(documents.all('dashboard'), (document) =>
    linkDashboard(linker, pages, document),
  );
  checkDashboardNames(linker, pages);
  const { languages = [ENGINE_LANGUAGE, FALLBACK_LANGUAGE] } = parts;
  const localeFiles = new LocaleFiles(documents, layers, languages);
  localeFiles.check(new Map([...linker.texts, ...shared.context.linker.texts]), problems);
  const locales = Object.fromEntries(languages.map((language) => [language, localeFiles.localeOf(language)]));
  const outline = buildMenuTree(menu, pages);
  return {
    catalog: {
      ...shared.linked,
      region,
      regionKeys: documents.regionKeys(),
      parameters,
      roles,
      dashboards,
      menu,
      menuTree: outline,
      languages,
      locales,
    },
    problems: [...shared.problems, ...problems],
    shared,
  };
}
