import { get, omit, pick, sum } from 'lodash-es';
import type { Json } from '../json.ts';
import { type SourceLocation, tryLink } from '../load/source-location.ts';
import type { Catalog } from '../model.ts';
import { MAX_REGION_DIGITS, REGION_FIELD } from '../region-code.ts';
import type { RegionCodesSpec } from '../spec.generated.ts';
import { linkValueKind } from './field.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { checkPattern } from './pattern.ts';
import { checkRegionKey } from './region-keys.ts';

export function linkMenu(linker: Linker): Catalog['menu'] {
  const document = linker.documents.find('menu', 'menu');
  const ordered = (key: 'groups' | 'sections'): Catalog['menu']['groups'] => {
    const entries = document?.location.at(key).each(document.spec[key], (entry, name, at) => {
      linker.text(entry.title, at.at('title'));
      return [name, entry] as const;
    });
    return Object.fromEntries(entries ?? []);
  };
  return { groups: ordered('groups'), sections: ordered('sections') };
}

function checkRegionCodes(
  linker: Linker,
  { digits, entity, message }: RegionCodesSpec,
  location: SourceLocation,
): void {
  linker.text(message, location.at('message'));
  if (sum(digits) > MAX_REGION_DIGITS)
    location.at('digits').fail(`A code has at most ${MAX_REGION_DIGITS} digits. Shorten it.`);
  const { table, fields } = linker.documents.get('entity', entity, location.at('entity')).spec;
  if (!table || fields[REGION_FIELD]?.type !== 'code')
    location.at('entity').fail(`${entity} needs a "table" and a code named "${REGION_FIELD}". Add them.`);
}

export function linkRegion(linker: Linker): Catalog['region'] {
  const document = linker.documents.find('region', 'region');
  if (!document) return { title: '' };
  const { spec, location } = document;
  linker.text(spec.title, location.at('title'));
  const { codes } = spec;
  if (codes) tryLink(() => checkRegionCodes(linker, codes, location.at('codes')));
  for (const [key, schema] of Object.entries(linker.documents.regionKeys()))
    checkRegionKey(linker, schema, get(spec, key) as Json | undefined, location.at(key));
  return omit(spec, 'parameters');
}

export function linkParameters(linker: Linker): Catalog['parameters'] {
  const document = linker.documents.find('region', 'region');
  return new Map(
    document?.location.at('parameters').each(document.spec.parameters, (spec, name, at) => {
      const title = linker.text(spec.title, at.at('title'));
      const kind = { ...linkValueKind(linker, spec, at), min: spec.min, max: spec.max };
      const { pattern } = spec;
      if (pattern !== undefined) checkPattern(pattern, at.at('pattern'));
      const value = linkValue(
        spec.value,
        { ...kind, name, title, origin: { kind: 'column' } },
        at.at('value'),
      );
      return [
        name,
        {
          ...kind,
          title,
          pattern,
          ...pick(spec, 'stricter', 'topic'),
          help: linker.text(spec.help, at.at('help')),
          value,
        },
      ] as const;
    }),
  );
}
