/** Copies a page for `qiping new page --from`. The copy extends the same templates as the original. */
import { filter, map, mergeWith, omit, pickBy, set } from 'lodash-es';
import type { JsonObject } from '../../engine/schema/json.ts';
import type { Layer } from '../../engine/schema/load/layers.ts';
import type { Catalog, Page } from '../../engine/schema/model.ts';

/** Lists the keys that the copy must not keep, because they must be unique or would hide it. */
function keysToReset(page: Page, { disabled }: Catalog): string[] {
  const { path, also, isDefault } = page.list.address;
  const keys = {
    'endpoint.path': path !== `/api/data/${page.id}`,
    'endpoint.also': also.length > 0,
    'endpoint.default': isDefault,
    public: page.publicRoute,
    essential: page.isEssential,
    waiting: page.waiting.length > 0,
    description: page.description,
    enabled: disabled.has(page.id),
  };
  return Object.keys(pickBy(keys));
}

export function copyPage(page: Page, catalog: Catalog, layers: Layer[]): JsonObject {
  // Unlike a merge patch, this keeps the nulls, because they are still needed to remove the templates' entries.
  const json = map(filter(layers, { kind: 'page', name: page.id }), 'json').reduce<JsonObject>(
    (below, above) =>
      mergeWith(below, above, (_, value: unknown) => (Array.isArray(value) ? value : undefined)),
    {},
  );
  const keys = keysToReset(page, catalog);
  if (!json.extends) return omit(json, keys);
  return keys.reduce((copy, key) => set(copy, key, null), json);
}
