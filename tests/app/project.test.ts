import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { modulesOf } from '../../app/project.ts';
import { mergedMetaSchemas } from '../../engine/schema/load/meta-schemas.ts';
import { readSchemaFiles } from '../../engine/server/read-schemas.ts';
import { ENTITY_TYPES_FILE, entityTypes } from '../../scripts/entity-types.ts';
import { SPEC_TYPES_FILE, specTypes } from '../../scripts/spec-types.ts';
import { schemasWith } from '../support/schemas.ts';
import { sourceFiles, sourceTexts } from '../support/source-texts.ts';

const read = (path) => readFileSync(path, 'utf8');

test('the generated types are those of the meta-schemas', async () => {
  expect(read(SPEC_TYPES_FILE)).toBe(await specTypes());
});

test('the generated row types are those of the entities', async () => {
  expect(read(ENTITY_TYPES_FILE)).toBe(await entityTypes());
});

test('every text in the code has an English translation', () => {
  const english = schemasWith({}).catalog().locales.en;
  expect(sourceTexts().filter((text) => !(text in english))).toEqual([]);
});

test('the engine names nothing of the domain, and no code names a division', () => {
  expect(sourceFiles('engine').filter((file) => /cylinder|气瓶|充装|regulator/i.test(read(file)))).toEqual(
    [],
  );
  expect(
    sourceFiles('engine', 'plugins', 'app').filter((file) =>
      /\b(11|12|32|34|42|44)0\d0\d\b/.test(read(file)),
    ),
  ).toEqual([]);
});

test('an editor that is given the meta-schemas accepts every built-in file, patches included', () => {
  const ajv = new Ajv({ strict: false });
  for (const name of Object.keys(mergedMetaSchemas))
    ajv.addSchema(JSON.parse(read(`schemas/meta/${name}.json`)), `${name}.json`);
  const associations = JSON.parse(read('.vscode/settings.json'))['json.schemas'];
  const patternOf = (glob) => new RegExp(`${glob.replace('**/', '').replaceAll('*', '[^/]+')}$`);
  const faults = readSchemaFiles(modulesOf({})).flatMap(({ place, text }) => {
    const { url } = associations.find(({ fileMatch }) =>
      fileMatch.some((glob) => patternOf(glob).test(place)),
    );
    return ajv.validate(url.split('/').at(-1), JSON.parse(text)) ? [] : `${place}: ${ajv.errorsText()}`;
  });
  expect(faults).toEqual([]);
});
