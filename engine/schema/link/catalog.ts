import { Documents } from '../load/documents.ts';
import type { Layer } from '../load/layers.ts';
import type { Problem } from '../load/problem.ts';
import { attempt } from '../load/site.ts';
import type { Catalog, PartNames } from '../model.ts';
import { ENGINE_PATHS, placeholdersOf } from '../protocol.ts';
import { Endpoints } from './endpoints.ts';
import { linkEntity } from './entity.ts';
import { Linker } from './linker.ts';
import { linkAddress } from './list.ts';
import { linkPage } from './page.ts';
import { linkRole } from './role.ts';

function linkMenu(linker: Linker): Catalog['menu'] {
  const document = linker.documents.find('menu', 'menu');
  const ordered = (key: 'groups' | 'sections'): Catalog['menu']['groups'] => {
    const entries = document?.site.at(key).each(document.spec[key], (entry, name, at) => {
      linker.text(entry.title, at.at('title'));
      return [name, entry] as const;
    });
    return Object.fromEntries(entries ?? []);
  };
  return { groups: ordered('groups'), sections: ordered('sections') };
}

function linkRegion(linker: Linker, code: string | undefined): Catalog['region'] {
  const document = linker.documents.find('region', 'region');
  if (document) linker.text(document.spec.title, document.site.at('title'));
  const settings = { cityCode: code?.slice(0, 4) ?? '', ...document?.spec.settings };
  return { title: '', ...document?.spec, code, settings };
}

/** A missing translation only warns: the Chinese is shown instead, and a new page should open at once. */
function checkTranslations(linker: Linker): Catalog['locales'] {
  const { documents, texts } = linker;
  const english = documents.find('locale', 'en');
  const en = english?.spec ?? {};
  for (const [text, site] of texts) {
    if (!/\p{Script=Han}/u.test(text) || Object.hasOwn(en, text)) continue;
    site.report(`"${text}" has no translation. Add it to locales/en.json.`, 'warning');
  }
  for (const [text, translation] of Object.entries(en)) {
    const lost = placeholdersOf(text).find((name) => !translation.includes(`{${name}}`));
    if (lost) english?.site.at(text).report(`The translation lacks {${lost}}. Add it.`);
  }
  return { zh: documents.find('locale', 'zh')?.spec ?? {}, en };
}

/** Merges and links one region's layers. The catalog may be served only if no problem is an error. */
export function linkCatalog(
  layers: Layer[],
  parts: PartNames,
  code?: string,
): { catalog: Catalog; problems: Problem[] } {
  const problems: Problem[] = [];
  const documents = new Documents(layers, problems);
  const linker = new Linker(documents, parts);
  const endpoints = new Endpoints([...ENGINE_PATHS, ...parts.paths]);
  const linkAll = <D extends { name: string }, T>(all: D[], link: (document: D) => T): Map<string, T> => {
    const linked = all.map((document) => [document.name, attempt(() => link(document))] as const);
    return new Map(linked.filter((entry): entry is [string, T] => entry[1] !== undefined));
  };

  linkAll(documents.all('dictionary'), ({ name, spec, site }) => {
    const options = linker.options(name, site);
    if (spec.endpoint)
      endpoints.addReader(linkAddress(spec.endpoint, ''), { kind: 'dictionary', options }, site);
  });
  const region = linkRegion(linker, code);
  const menu = linkMenu(linker);
  const context = {
    linker,
    endpoints,
    sections: Object.keys(menu.sections),
    settings: Object.keys(region.settings ?? {}),
  };
  const entities = linkAll(documents.all('entity'), (document) => linkEntity(linker, endpoints, document));
  const pages = linkAll(documents.all('page'), (document) => linkPage(context, document));
  const roles = linkAll(documents.all('role'), (document) => linkRole(linker, pages, document));
  const { readers, writers } = endpoints;
  return {
    catalog: { region, entities, pages, roles, menu, locales: checkTranslations(linker), readers, writers },
    problems,
  };
}
