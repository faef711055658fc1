/** Which field a column's header means. */
import { cellText, type Cell, fold } from '../../schema/field-types/field-type.ts';
import { labelFieldOf } from '../../schema/fields.ts';
import type { Catalog, Entity, Field } from '../../schema/model.ts';

/** What forms put in a header's brackets besides a unit. */
const NOTE = /^(必填|选填|可选|required|optional)?$/;

/** A header without its asterisks, spaces and letter case, apart from what it says in brackets. */
export function splitHeader(cell: Cell): { name: string; unit?: string } {
  const text = fold(cellText(cell)).replace(/[*★※]|:$/g, '');
  const notes = [...text.matchAll(/[([【](.*?)[)\]】]/g)].map(([, note = '']) => note);
  return { name: text.replace(/[([【].*?[)\]】]/g, ''), unit: notes.find((note) => !NOTE.test(note)) };
}

/** The fields by every name that their columns go by, in any language. */
export function fieldsByHeader(catalog: Catalog, entity: Entity, fields: Field[]): Map<string, Field> {
  const entries = fields.flatMap((field) => {
    const own = [field, labelFieldOf(entity, field)].flatMap(({ name, title, aliases = [] }) => [
      name,
      title,
      catalog.locales.en[title] ?? title,
      ...aliases,
    ]);
    const names = own.map((name) => splitHeader(name).name);
    const withUnit = field.unit
      ? names.flatMap((name) => ['', '/'].map((joint) => name + joint + fold(field.unit ?? '')))
      : [];
    return [...names, ...withUnit].map((name) => [name, field] as const);
  });
  // Where two fields share a name, the one declared first keeps it.
  return new Map(entries.reverse());
}
