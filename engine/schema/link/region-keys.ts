/** Checks the values of the keys that modules add to region.json, as far as JSON Schema alone cannot. */
import { isObject, type Json } from '../json.ts';
import { type SourceLocation, tryLink } from '../load/source-location.ts';
import type { RegionKeySpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';

function checkText(linker: Linker, spec: RegionKeySpec, text: string, location: SourceLocation): void {
  if (spec.translated) linker.text(text, location);
  if (spec.dictionary) {
    const items = linker.options(spec.dictionary, location).map(({ value }) => String(value));
    location.expect(text, items, `item of ${spec.dictionary}`);
  }
  const menu = linker.documents.find('menu', 'menu');
  if (spec.menuGroup && !menu?.location.at('groups', text).isRemoved)
    location.expect(text, Object.keys(menu?.spec.groups ?? {}), 'group');
}

/** The value already fits the JSON Schema. */
export function checkRegionKey(
  linker: Linker,
  spec: RegionKeySpec,
  value: Json | undefined,
  location: SourceLocation,
): void {
  if (typeof value === 'string') return void tryLink(() => checkText(linker, spec, value, location));
  if (!isObject(value) && !Array.isArray(value)) return;
  const { properties, additionalProperties, items } = spec;
  for (const [key, entry] of Object.entries(value)) {
    const inner = Array.isArray(value)
      ? items
      : (isObject(properties) && properties[key]) || additionalProperties;
    if (isObject(inner)) checkRegionKey(linker, inner, entry, location.at(key));
  }
}
