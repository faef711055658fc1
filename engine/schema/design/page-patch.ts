/** An author edits a whole page, in display order. What is stored is the merge patch that gives it. */
import { difference, isEmpty, isEqual, maxBy, omit, sumBy } from 'lodash-es';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { mergePatch } from '../load/merge-patch.ts';
import { SourceLocation } from '../load/source-location.ts';

/** The parts whose entries are shown in order, and may say `after`. */
const ORDERED = ['filters', 'columns', 'actions', 'rowActions'];

const afterOf = (entry: Json | undefined): Json | undefined => (isObject(entry) ? entry.after : undefined);
const withoutAfter = (entry: Json): Json => (isObject(entry) ? omit(entry, 'after') : entry);

function mapOrdered(page: JsonObject, change: (entries: JsonObject, part: string) => JsonObject): JsonObject {
  const parts = Object.entries(page).map(([part, value]): [string, Json] => [
    part,
    ORDERED.includes(part) && isObject(value) ? change(value, part) : value,
  ]);
  return Object.fromEntries(parts);
}

/** The page with its entries where their `after` puts them, and without that key. */
export function inDisplayOrder(page: JsonObject, site = new SourceLocation([], [])): JsonObject {
  return mapOrdered(page, (entries, part) =>
    Object.fromEntries(site.at(part).each(entries, (entry, name) => [name, withoutAfter(entry)] as const)),
  );
}

function differenceBetween(before: JsonObject, after: JsonObject): JsonObject {
  const changed = Object.entries(after).flatMap(([key, value]): [string, Json][] => {
    const old = Object.hasOwn(before, key) ? before[key] : undefined;
    if (!isObject(value) || !isObject(old)) return isEqual(value, old) ? [] : [[key, value]];
    const inner = differenceBetween(old, value);
    return isEmpty(inner) ? [] : [[key, inner]];
  });
  const removed = difference(Object.keys(before), Object.keys(after)).map((key): [string, Json] => [
    key,
    null,
  ]);
  return Object.fromEntries([...changed, ...removed]);
}

/**
 * The longest run of names, starting with the first, that is already in the written order. New entries are moved in
 * preference, since they are in the patch anyway.
 */
function longestInPlace(names: string[], written: string[], base: JsonObject): string[] {
  const weightOf = (run: string[]): number => sumBy(run, (name) => (name in base ? names.length : 1));
  const runs: string[][] = [names.slice(0, 1)];
  for (const name of names.slice(1)) {
    const earlier = runs.filter((run) => written.indexOf(run.at(-1) ?? '') < written.indexOf(name));
    if (earlier.length > 0) runs.push([...(maxBy(earlier, weightOf) ?? []), name]);
  }
  return maxBy(runs, weightOf) ?? [];
}

/** A patch cannot reorder keys, so the entries that have moved say which one they follow. */
function addAfterKeys(entries: JsonObject, base: JsonObject): JsonObject {
  const names = Object.keys(entries);
  const following = (anchorFor: (name: string, index: number) => Json | undefined): JsonObject =>
    Object.fromEntries(
      Object.entries(entries).map(([name, entry], index) => {
        const after = anchorFor(name, index);
        return [name, after && isObject(entry) ? { ...entry, after } : entry];
      }),
    );
  const asInherited = following((name) => afterOf(base[name]));
  const merged = mergePatch(base, differenceBetween(base, asInherited)) as JsonObject;
  if (isEqual(Object.keys(inDisplayOrder({ columns: merged }).columns ?? {}), names)) return asInherited;
  const movable = names.filter((name, index) => index === 0 || afterOf(base[name]) !== names[index - 1]);
  const staying = longestInPlace(movable, Object.keys(merged), base);
  return following((name, index) => (staying.includes(name) ? undefined : names[index - 1]));
}

/** The smallest merge patch that turns `base` into `page`, which is in display order. */
export function patchBetween(base: JsonObject, page: JsonObject): JsonObject {
  return differenceBetween(
    base,
    mapOrdered(page, (entries, part) => addAfterKeys(entries, isObject(base[part]) ? base[part] : {})),
  );
}

export function applyPatch(base: JsonObject | undefined, patch: JsonObject): JsonObject {
  return inDisplayOrder(mergePatch(base, patch) as JsonObject);
}
