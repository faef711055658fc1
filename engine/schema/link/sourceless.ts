/** Pages without a `source`. A plugin's route serves their rows, or else the back end that `--upstream` names. */
import { typeOf } from '../field-types/index.ts';
import type { Document } from '../load/documents.ts';
import type { Site } from '../load/site.ts';
import type { Entity, Page } from '../model.ts';
import type { PageSpec } from '../spec.generated.ts';
import type { Endpoints } from './endpoints.ts';
import { blankEntity, linkKind } from './field.ts';
import type { Linker } from './linker.ts';

/** Such a page has no entity, so one is built from its columns. */
export function entityOfColumns(linker: Linker, { name, spec, site }: Document<PageSpec>): Entity {
  if (!spec.endpoint?.path) site.fail('A page needs a "source" or an "endpoint". Add one.');
  const entity = blankEntity(name, { title: spec.title });
  site.at('columns').each(spec.columns, (column, key, at) => {
    const { title = key, type = 'text', dictionary, unit, personal, visibleTo } = column;
    if ((personal ?? visibleTo) && (column.field ?? entity.fields.has(key)))
      at.fail('Only a column with a value of its own has "personal" and "visibleTo".');
    if (entity.fields.has(key)) return;
    linker.audience(visibleTo, at.at('visibleTo'));
    entity.fields.set(key, {
      ...linkKind(linker, { type, dictionary }, at),
      name: key,
      title,
      unit,
      personal,
      visibleTo,
      origin: { kind: 'column' },
      public: !personal && !visibleTo,
    });
  });
  return entity;
}

/** These keys would have no effect on another page, and a value that was meant to be masked would be shown. */
function refuseUpstreamKeys({ spec, site }: Document<PageSpec>): void {
  const places: Site[] = spec.endpoint?.method ? [site.at('endpoint', 'method')] : [];
  if (!spec.source)
    for (const [name, column] of Object.entries(spec.columns))
      if (column.personal ?? column.visibleTo) places.push(site.at('columns', name));
  for (const place of places)
    place.report('Only a page that --upstream answers has "method", "personal" and "visibleTo".');
}

/**
 * How the page is requested from the upstream back end. Undefined if there is none, or if a source or a plugin serves
 * the page.
 */
export function linkUpstream(
  { parts }: Linker,
  endpoints: Endpoints,
  document: Document<PageSpec>,
  { list, rowActions }: Pick<Page, 'list' | 'rowActions'>,
): Page['upstream'] {
  const { spec, site } = document;
  const { path } = list.address;
  if (spec.source || endpoints.isAnsweredByCode(path)) return void refuseUpstreamKeys(document);
  if (!parts.hasUpstream) {
    site
      .at('endpoint', 'path')
      .report(`No plugin answers ${path}. Add a "source", or give --upstream.`, 'warning');
    return undefined;
  }
  for (const { name, field } of list.columns)
    if (field.type === 'tags' || typeOf(field).operators.length === 0)
      site.at('columns', name, 'type').report(`A back end's column cannot be of type ${field.type}.`);
  for (const { name, shownWhen } of rowActions)
    if (shownWhen ?? spec.waiting?.[name])
      site.at('rowActions', name).report('A condition on rows needs the page to have a "source".');
  return { method: spec.endpoint?.method ?? 'GET' };
}
