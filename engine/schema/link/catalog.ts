import { omit, uniq } from 'lodash-es';
import { Documents } from '../load/documents.ts';
import type { Layer } from '../load/layers.ts';
import type { Problem } from '../load/problem.ts';
import { attempt } from '../load/site.ts';
import type { Catalog, PartNames } from '../model.ts';
import { outlineOf } from '../outline.ts';
import { ENGINE_PATHS, placeholdersOf } from '../protocol.ts';
import { Endpoints } from './endpoints.ts';
import { linkEntity } from './entity.ts';
import { linkKind } from './field.ts';
import { Linker } from './linker.ts';
import { linkAddress } from './list.ts';
import { linkValue } from './literal.ts';
import { linkPage } from './page.ts';
import { linkRole, withIncluded } from './role.ts';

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

function linkRegion(linker: Linker): Catalog['region'] {
  const document = linker.documents.find('region', 'region');
  if (!document) return { title: '' };
  const { spec, site } = document;
  linker.text(spec.title, site.at('title'));
  // A partner's code may be all digits, and partners have no order, so these do not go through `each`.
  for (const [code, { title, entry, tile }] of Object.entries(spec.partners ?? {}))
    attempt(() => {
      const at = site.at('partners', code);
      linker.text(title, at.at('title'));
      if (entry)
        at.at('entry').expect(
          entry,
          linker.options('partnerEntry', at).map(({ value }) => String(value)),
          'entry',
        );
      if (tile)
        at.at('tile').expect(
          tile,
          Object.keys(linker.documents.find('menu', 'menu')?.spec.groups ?? {}),
          'group',
        );
    });
  return omit(spec, 'parameters');
}

function linkParameters(linker: Linker): Catalog['parameters'] {
  const document = linker.documents.find('region', 'region');
  return new Map(
    document?.site.at('parameters').each(document.spec.parameters, (spec, name, at) => {
      const title = linker.text(spec.title, at.at('title'));
      const kind = { ...linkKind(linker, spec, at), min: spec.min, max: spec.max };
      const value = linkValue(
        spec.value,
        { ...kind, name, title, origin: { kind: 'column' } },
        at.at('value'),
      );
      return [name, { ...kind, title, help: linker.text(spec.help, at.at('help')), value }] as const;
    }),
  );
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
export function linkCatalog(layers: Layer[], parts: PartNames): { catalog: Catalog; problems: Problem[] } {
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
  const region = linkRegion(linker);
  const menu = linkMenu(linker);
  const context = {
    linker,
    endpoints,
    sections: Object.keys(menu.sections),
    settings: uniq(['cityCode', ...Object.keys(region.settings ?? {})]),
  };
  const entities = linkAll(documents.all('entity'), (document) => linkEntity(linker, endpoints, document));
  const pageDocuments = documents.all('page');
  const pages = linkAll(pageDocuments, (document) => linkPage(context, document));
  const disabled = new Set(
    pageDocuments.filter(({ spec }) => spec.enabled === false).map(({ name }) => name),
  );
  const roles = withIncluded(
    linker,
    linkAll(documents.all('role'), (document) => linkRole(linker, pages, document)),
  );
  const parameters = linkParameters(linker);
  const outline = outlineOf(menu, pages);
  const { readers, writers } = endpoints;
  return {
    catalog: {
      region,
      parameters,
      entities,
      pages,
      disabled,
      roles,
      menu,
      outline,
      locales: checkTranslations(linker),
      readers,
      writers,
    },
    problems,
  };
}
