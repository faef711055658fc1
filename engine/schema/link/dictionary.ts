import type { Option } from '../field-types/field-type.ts';
import type { Document } from '../load/documents.ts';
import type { DictionarySpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';

export function linkDictionary(linker: Linker, { spec, location }: Document<DictionarySpec>): Option[] {
  const seen: Option['value'][] = [];
  return location
    .at('items')
    .each(spec.items, ({ value: given, title, color, aliases, offered }, name, at) => {
      const value = given ?? name;
      if (seen.includes(value))
        at.at('value').fail(`Another item has the value ${value}. Give each its own.`);
      if (typeof value !== typeof (seen[0] ?? value))
        at.fail('The values mix numbers and text. Use one or the other.');
      seen.push(value);
      return { value, title: linker.text(title, at.at('title')), color, aliases, offered };
    });
}
