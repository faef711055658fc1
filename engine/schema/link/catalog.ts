import { map, uniq } from 'lodash-es';
import { Documents } from '../load/documents.ts';
import type { DocumentKind, Layer } from '../load/layers.ts';
import type { Problem } from '../load/problem.ts';
import type { Site } from '../load/site.ts';
import type { Catalog, PartNames } from '../model.ts';
import { outlineOf } from '../outline.ts';
import { placeholdersOf } from '../protocol.ts';
import { type Body, linkAll, linkBody } from './body.ts';
import { linkDashboard } from './dashboard.ts';
import { Linker } from './linker.ts';
import { linkMenu, linkParameters, linkRegion } from './region.ts';
import { linkRole, withIncluded } from './role.ts';

/** A missing translation is only a warning. The source text is shown instead, so that a new page opens at once. */
function checkTranslations(
  documents: Documents,
  texts: Map<string, Site>,
  problems: Problem[],
): Catalog['locales'] {
  const english = documents.find('locale', 'en');
  const en = english?.spec ?? {};
  for (const [text, site] of texts) {
    if (!/\p{Script=Han}/u.test(text) || Object.hasOwn(en, text)) continue;
    problems.push({
      severity: 'warning',
      ...site.place,
      message: `"${text}" has no translation. Add it to locales/en.json.`,
    });
  }
  for (const [text, translation] of Object.entries(en)) {
    const lost = placeholdersOf(text).find((name) => !translation.includes(`{${name}}`));
    if (lost) english?.site.at(text).report(`The translation lacks {${lost}}. Add it.`);
  }
  return { zh: documents.find('locale', 'zh')?.spec ?? {}, en };
}

const BODY_KINDS: DocumentKind[] = ['dictionary', 'trait', 'entity', 'template', 'page'];

/**
 * Merges and links one region's layers. The catalog may be served only if no problem is an error. Regions that differ
 * in nothing that a page can refer to share their entities and pages through `sharedLinks`. `previous` is that cache
 * from before the files were last saved.
 */
export function linkCatalog(
  layers: Layer[],
  parts: PartNames,
  bodies: Map<string, Body>,
  earlier?: Map<string, Body>,
): { catalog: Catalog; problems: Problem[]; context: Body['context'] } {
  const problems: Problem[] = [];
  const documents = new Documents(layers, problems);
  const linker = new Linker(documents, parts);
  const [region, menu, parameters] = [linkRegion(linker), linkMenu(linker), linkParameters(linker)];
  const names = {
    sections: Object.keys(menu.sections),
    settings: uniq(['cityCode', ...Object.keys(region.settings ?? {})]),
  };
  const own = layers.filter(({ region: code, kind }) => code && BODY_KINDS.includes(kind));
  const parameterTypes = [linker.parametersOf('integer'), linker.parametersOf('boolean')];
  const key = JSON.stringify([
    map(own, 'file'),
    names,
    parameterTypes,
    documents.names('role'),
    linker.labelPatterns,
  ]);
  const body = bodies.get(key) ?? linkBody(layers, parts, names, earlier?.get(key));
  bodies.set(key, body);

  const { pages } = body.linked;
  const roles = withIncluded(
    linker,
    linkAll(documents.all('role'), (document) => linkRole(linker, pages, document)),
  );
  const dashboards = linkAll(documents.all('dashboard'), (document) =>
    linkDashboard(linker, pages, document),
  );
  const locales = checkTranslations(
    documents,
    new Map([...linker.texts, ...body.context.linker.texts]),
    problems,
  );
  const outline = outlineOf(menu, pages);
  return {
    catalog: { ...body.linked, region, parameters, roles, dashboards, menu, outline, locales },
    problems: [...body.problems, ...problems],
    context: body.context,
  };
}
