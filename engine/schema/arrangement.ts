/** The order and visibility of columns. It stores only names, so that it stays valid when the page changes. */
export interface Arrangement {
  order?: string[];
  /** Contains only the columns that were explicitly shown or hidden. */
  display?: Record<string, boolean>;
}

/**
 * Sorts items by `order`. Unknown names are ignored, and an item that is not listed stays after the item that it
 * followed.
 */
export function reorder<T extends { name: string }>(items: T[], order: string[]): T[] {
  const byName = new Map(items.map((item) => [item.name, item]));
  const ordered = [...new Set(order)].flatMap((name) => byName.get(name) ?? []);
  items.forEach((item, index) => {
    if (!ordered.includes(item)) ordered.splice(ordered.indexOf(items[index - 1] as T) + 1, 0, item);
  });
  return ordered;
}

/** Applies an arrangement. If it would hide every column, only its order is applied. */
export function arrange<T extends { name: string; display?: boolean }>(
  columns: T[],
  { order = [], display = {} }: Arrangement,
): T[] {
  const chosen = new Map(Object.entries(display));
  const shown = columns.map((column) => ({ ...column, display: chosen.get(column.name) ?? column.display }));
  return reorder(shown.some((column) => column.display !== false) ? shown : columns, order);
}

export function arrangementOf(columns: { name: string; display: boolean }[]): Required<Arrangement> {
  return {
    order: columns.map(({ name }) => name),
    display: Object.fromEntries(columns.map(({ name, display }) => [name, display])),
  };
}

/** The smallest arrangement that turns `defaults` into `wanted`. Everything else keeps following the page. */
export function diffArrangement(defaults: Required<Arrangement>, wanted: Required<Arrangement>): Arrangement {
  const changed = Object.entries(wanted.display).filter(
    ([name, display]) => defaults.display[name] !== display,
  );
  return {
    ...(String(defaults.order) !== String(wanted.order) && { order: wanted.order }),
    ...(changed.length > 0 && { display: Object.fromEntries(changed) }),
  };
}
