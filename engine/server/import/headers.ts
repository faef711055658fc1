/** Which field a column's header means. */
import { fold } from '../../schema/field-types/field-type.ts';
import { isUnit } from '../../schema/field-types/units.ts';
import { labelFieldOf } from '../../schema/fields.ts';
import type { Catalog, Entity, Field } from '../../schema/model.ts';

const BRACKETS = /[([【](.*?)[)\]】]/g;

/** What forms put in a header's brackets that does not change its meaning. */
const HINT = /^(必填项?|选填|可选|required|optional|全称|名称|\d+位|[年月日ymd\-/.—]*)$/;

export interface Meaning {
  field?: Field;
  /** What the header gives as the unit, if that is not the field's. */
  otherUnit?: string;
}

/** A header without its asterisks, spaces and letter case, apart from what qualifies it in brackets. */
function split(header: string): { name: string; qualifier?: string } {
  const text = fold(header).replace(/[*★※]|:$/g, '');
  const notes = [...text.matchAll(BRACKETS)].map(([, note = '']) => note);
  return { name: text.replace(BRACKETS, ''), qualifier: notes.find((note) => !HINT.test(note)) };
}

/** Gives the function that reads a header, by every name that the fields go by in any language. */
export function headerReader(catalog: Catalog, entity: Entity, fields: Field[]): (header: string) => Meaning {
  const entries = fields.flatMap((field) => {
    const names = [field, labelFieldOf(entity, field)]
      .flatMap(({ name, title, aliases = [] }) => [
        name,
        title,
        catalog.locales.en[title] ?? title,
        ...aliases,
      ])
      .map((name) => split(name))
      .map(({ name, qualifier = '' }) => name + qualifier);
    const joints = field.unit ? ['', fold(field.unit), `/${fold(field.unit)}`] : [''];
    return names.flatMap((name) => joints.map((joint) => [name + joint, field] as const));
  });
  // Where two fields share a name, the one declared first keeps it.
  const byName = new Map(entries.reverse());

  return (header) => {
    const { name, qualifier } = split(header);
    const plain = byName.get(name);
    if (!qualifier) return { field: plain };
    // A qualifier may make it another field altogether, as "next" does a date. One that is not understood is not ignored.
    const qualified = byName.get(qualifier + name) ?? byName.get(name + qualifier) ?? byName.get(qualifier);
    if (qualified || !plain?.unit) return { field: qualified };
    return { field: plain, otherUnit: isUnit(qualifier, plain.unit) ? undefined : qualifier };
  };
}
