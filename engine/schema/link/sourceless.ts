/** Pages without a `source`. A plugin's route serves their rows, or else the back end that `--upstream` names. */
import { typeOf } from '../field-types/index.ts';
import type { Document } from '../load/documents.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Entity, Page } from '../model.ts';
import type { PageSpec } from '../spec.generated.ts';
import type { Endpoints } from './endpoints.ts';
import { emptyEntity, linkValueKind } from './field.ts';
import type { Linker } from './linker.ts';

/** Such a page has no entity, so one is built from its columns. */
export function entityOfColumns(linker: Linker, { name, spec, location }: Document<PageSpec>): Entity {
  if (!spec.endpoint?.path && !spec.dashboard)
    location.fail('A page needs a "source" or an "endpoint". Add one.');
  const entity = emptyEntity(name, { title: spec.title });
  location.at('columns').each(spec.columns, (column, key, at) => {
    const { title = key, type = 'text', dictionary, unit, personal, visibleTo } = column;
    if ((personal ?? visibleTo) && (column.field ?? entity.fields.has(key)))
      at.fail('Only a column with a value of its own has "personal" and "visibleTo".');
    if (entity.fields.has(key)) return;
    linker.checkAudience(visibleTo, at.at('visibleTo'));
    entity.fields.set(key, {
      ...linkValueKind(linker, { type, dictionary }, at),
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
function reportUpstreamKeys({ spec, location }: Document<PageSpec>): void {
  const locations: SourceLocation[] = spec.endpoint?.method ? [location.at('endpoint', 'method')] : [];
  if (!spec.source)
    for (const [name, column] of Object.entries(spec.columns ?? {}))
      if (column.personal ?? column.visibleTo) locations.push(location.at('columns', name));
  for (const location of locations)
    location.report('Only a page that --upstream answers has "method", "personal" and "visibleTo".');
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
  const { spec, location } = document;
  const { path } = list.address;
  if (spec.source || spec.dashboard || endpoints.isHandledByCode(path))
    return void reportUpstreamKeys(document);
  if (!parts.hasUpstream) {
    location
      .at('endpoint', 'path')
      .report(`No plugin answers ${path}. Add a "source", or give --upstream.`, 'warning');
    return undefined;
  }
  for (const { name, field } of list.columns)
    if (field.type === 'tags' || typeOf(field).operators.length === 0)
      location.at('columns', name, 'type').report(`A back end's column cannot be of type ${field.type}.`);
  for (const { name, shownWhen } of rowActions)
    if (shownWhen ?? spec.waiting?.[name])
      location.at('rowActions', name).report('A condition on rows needs the page to have a "source".');
  return { method: spec.endpoint?.method ?? 'GET' };
}
