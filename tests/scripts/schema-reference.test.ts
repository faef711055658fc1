import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mergedMetaSchemas } from '../../engine/schema/load/meta-schemas.ts';
import { SCHEMA_REFERENCE_FILE, schemaReference } from '../../scripts/schema-reference.ts';
import { listPage, schemasWith } from '../support/schemas.ts';

const reference = readFileSync(SCHEMA_REFERENCE_FILE, 'utf8');

/** Every key that is declared anywhere in a meta-schema, however deep. */
function keysIn(node) {
  if (typeof node !== 'object' || !node) return [];
  return [...Object.keys(node.properties ?? {}), ...Object.values(node).flatMap(keysIn)];
}

test('the schema reference is that of the meta-schemas (run `npm run generate`)', async () => {
  expect(reference).toBe(await schemaReference());
});

test('the reference has one row, with a sentence, for every key', () => {
  const rows = [...reference.matchAll(/^\| `(\w+)`[^|]*\|.*\| \S.*\. *\|$/gm)].map(([, key]) => key);
  const keys = keysIn(mergedMetaSchemas).filter((key) => key !== '$schema');
  expect(rows.sort()).toEqual(keys.sort());
});

test("the reference's links lead to its own sections, and its paths to meta-schemas", () => {
  const anchors = [...reference.matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title.toLowerCase().replaceAll('.', '').replaceAll(' ', '-'),
  );
  expect(new Set(anchors).size).toBe(anchors.length);
  for (const [, anchor] of reference.matchAll(/\]\(#(.*?)\)/g)) expect(anchors).toContain(anchor);
  for (const [path] of reference.matchAll(/schemas\/meta\/\w+\.json/g)) expect(existsSync(path)).toBe(true);
});

test('any file may name its meta-schema, and the name goes no further', () => {
  const $schema = '../node_modules/qiping/schemas/meta/any.json';
  const schemas = schemasWith({
    'pages/Custom/Plain.json': { $schema, ...listPage() },
    'templates/cylinder-list.json': { $schema },
    'entities/cylinder.json': { $schema },
    'traits/application.json': { $schema },
    'dictionaries/cylinderStatus.json': { $schema },
    'dashboards/default.json': { $schema },
    'roles/guest.json': { $schema, title: 'Guest', kind: 'station' },
    'locales/en.json': { $schema },
    'menu.json': { $schema },
    'region.json': { $schema },
    'regions/420100/region.json': { $schema },
  });
  expect(schemas.check()).toEqual([]);
  const { region, locales } = schemas.catalog('420100');
  expect(JSON.stringify([region, locales])).not.toContain($schema);
});
