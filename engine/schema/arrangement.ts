/** An order and a choice of columns. It holds only names, so that it outlives changes to the page. */
export interface Arrangement {
  order?: string[];
  /** Only the columns that were shown or hidden on purpose. */
  display?: Record<string, boolean>;
}

/** Names that no item has are ignored. An item that is not named stays behind the one that it followed. */
export function reorder<T extends { name: string }>(items: T[], order: string[]): T[] {
  const byName = new Map(items.map((item) => [item.name, item]));
  const ordered = [...new Set(order)].flatMap((name) => byName.get(name) ?? []);
  items.forEach((item, index) => {
    if (!ordered.includes(item)) ordered.splice(ordered.indexOf(items[index - 1] as T) + 1, 0, item);
  });
  return ordered;
}

/** An arrangement that would leave nothing to see hides nothing. */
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

/** What turns `defaults` into `wanted`, and nothing more: the rest goes on following the page. */
export function differenceOf(defaults: Required<Arrangement>, wanted: Required<Arrangement>): Arrangement {
  const changed = Object.entries(wanted.display).filter(
    ([name, display]) => defaults.display[name] !== display,
  );
  return {
    ...(String(defaults.order) !== String(wanted.order) && { order: wanted.order }),
    ...(changed.length > 0 && { display: Object.fromEntries(changed) }),
  };
}
