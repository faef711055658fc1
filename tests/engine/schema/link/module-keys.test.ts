import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { publicCaller } from '../../../../engine/schema/caller.ts';
import { applyHostSettings } from '../../../../engine/schema/configure/hosts.ts';
import { describeProblem } from '../../../../engine/schema/load/problem.ts';
import { lineageOf } from '../../../../engine/schema/region-code.ts';
import { compareText } from '../../../../engine/schema/text-order.ts';
import { translatorFor } from '../../../../engine/schema/translations.ts';
import { siteView } from '../../../../engine/schema/view/site-view.ts';
import { scratchFolder, writeSchemas } from '../../../support/city.ts';
import { loadSchemas } from '../../../support/registry.ts';

const scratch = scratchFolder();

/** Core alone, with these files as the project's schemas. */
function projectWith(files, languages = ['en']) {
  const schemas = writeSchemas(mkdtempSync(join(scratch, 'schemas-')), files);
  return loadSchemas({ project: { modules: ['core'], plugins: [], timeZone: 'UTC', languages }, schemas });
}

const problemsWith = (files, languages) => projectWith(files, languages).check().map(describeProblem);
const problem = (place, text) => [expect.stringMatching(new RegExp(`${place}: .*${text}`))];

describe('apiPrefixes', () => {
  const at = (path) => ({ 'pages/Setting/Jobs.json': { endpoint: { path } } });

  test.each(['/javaApi/jobs', '/swagger/jobs'])(
    '%s is refused, since core declares no such prefix',
    (path) => {
      expect(problemsWith(at(path))).toEqual(
        problem('Jobs.json#/endpoint.*', 'add the prefix to "apiPrefixes"'),
      );
    },
  );

  test('a declared prefix takes addresses in any letter case, and keeps its options', () => {
    const apiPrefixes = { '/Legacy': { envelope: true } };
    const schemas = projectWith({ 'module.json': { apiPrefixes }, ...at('/LEGACY/jobs') });
    expect(schemas.check()).toEqual([]);
    expect(Object.fromEntries(schemas.catalog().apiPrefixes)).toEqual({
      '/api': {},
      '/legacy': { envelope: true },
    });
  });

  test.each([
    ['legacy', 'a slash and one word'],
    ['/old/api', 'a slash and one word'],
    ['/assets', 'The web app has addresses'],
    ['/setting', 'The web app has addresses'],
  ])('%s cannot be a prefix', (prefix, text) => {
    expect(problemsWith({ 'module.json': { apiPrefixes: { [prefix]: {} } } })).toEqual(
      problem('module.json#/apiPrefixes/.*', text),
    );
  });
});

describe('regionKeys', () => {
  const desk = {
    type: 'object',
    properties: {
      title: { type: 'string', translated: true },
      state: { type: 'string', dictionary: 'jobState' },
      group: { type: 'string', menuGroup: true },
    },
  };
  const regionKeys = {
    theme: { type: 'string', public: true },
    mapKey: { type: 'string' },
    desks: { type: 'array', items: desk },
  };
  const regionWith = (values) => ({ 'module.json': { regionKeys }, 'region.json': values });

  test("only a public key reaches the browser, and only that is replaced by a host's", () => {
    const desks = [{ title: 'Desk', state: 'done', group: 'Setting' }];
    const schemas = projectWith(regionWith({ theme: 'dark', mapKey: 'secret', desks }));
    expect(schemas.check()).toEqual([]);
    const catalog = schemas.catalog();
    const region = applyHostSettings(catalog, { theme: 'light', mapKey: 'other' });
    expect(region).toMatchObject({ theme: 'light', mapKey: 'secret', desks });
    const site = siteView({ catalog, caller: publicCaller, t: String }, region, false);
    expect(Object.keys(regionKeys).filter((key) => key in site)).toEqual(['theme']);
  });

  test.each([
    [{ temstyle: 'a' }, '/temstyle', 'temstyle'],
    [{ mapKye: 'a' }, '/mapKye', 'Did you mean "mapKey"'],
    [{ theme: 1 }, '/theme', 'string'],
    [{ desks: [{ state: 'dome' }] }, '/desks/0/state', 'Did you mean "done"'],
    [{ desks: [{ group: 'Seting' }] }, '/desks/0/group', 'Did you mean "Setting"'],
  ])('%j is refused at %s', (values, pointer, text) => {
    expect(problemsWith(regionWith(values))).toEqual(problem(`region.json#${pointer}`, text));
  });

  test.each([
    [{ title: { type: 'string' } }, 'has "title" already'],
    [{ theme: { type: 'strnig' } }, 'not a valid JSON Schema'],
  ])('%j cannot be declared', (keys, text) => {
    expect(problemsWith({ 'module.json': { regionKeys: keys } })).toEqual(
      problem('module.json#/regionKeys/\\w+', text),
    );
  });

  test('a translated text needs a translation', () => {
    const files = { ...regionWith({ desks: [{ title: 'Desk' }] }), 'locales/de.json': {} };
    expect(problemsWith(files, ['en', 'de'])).toEqual(
      problem('region.json#/desks/0/title', 'no translation'),
    );
  });
});

test.each([
  [{}, ['Ärzte', 'Bank', 'Zoo']],
  [{ textOrder: 'sv' }, ['Bank', 'Zoo', 'Ärzte']],
])('with the manifest %j, text sorts as %j', (manifest, sorted) => {
  projectWith({ 'module.json': manifest });
  expect(['Zoo', 'Ärzte', 'Bank'].sort(compareText)).toEqual(sorted);
});

describe("the digits of a region's code", () => {
  const regions = (digits, code) => ({
    'region.json': { codes: { digits, entity: 'area', message: '{code} is no area' } },
    'entities/area.json': {
      title: 'Area',
      table: 'area',
      scope: { signedIn: 'all' },
      fields: { name: { title: 'Name', type: 'text' }, divisionCode: { title: 'Code', type: 'code' } },
    },
    [`regions/${code}/region.json`]: { title: 'North' },
  });

  test('decide which regions are above it, and so which folders apply', () => {
    const schemas = projectWith(regions([1, 3, 1], '10010'));
    expect(schemas.check()).toEqual([]);
    expect(lineageOf('10012')).toEqual(['10000', '10010', '10012']);
    const isNorth = (code) => schemas.catalog(code).region.title === 'North';
    expect(['10000', '10010', '10012', '10022'].filter(isNorth)).toEqual(['10010', '10012']);
  });

  test.each([
    [[1, 3, 1], '100100', '100100'],
    [[1, 3, 1], '10001', '10001'],
    [[3, 3, 3], '100000000', 'at most 8 digits'],
  ])('%j does not allow the folder %s', (digits, code, text) => {
    expect(problemsWith(regions(digits, code))).toEqual([expect.stringContaining(text)]);
  });
});

describe('languages', () => {
  const titled = (title) => ({ 'region.json': { title } });
  const translate = (files, languages, language, ...texts) =>
    texts.map((text) => translatorFor(projectWith(files, languages).catalog(), language)(text));

  test('a project with one language is never warned of a translation', () => {
    expect(problemsWith({ ...titled('Ausleihe'), 'locales/de.json': {} }, ['de'])).toEqual([]);
  });

  test("a language needs a file, which needs the project's own texts and not core's", () => {
    expect(problemsWith({}, ['en', 'fr'])).toEqual(
      problem('qiping.json#/languages/1', 'Add locales/fr.json'),
    );
    expect(problemsWith({ ...titled('Desk'), 'locales/fr.json': {} }, ['en', 'fr'])).toEqual(
      problem('region.json#/title', '"Desk" has no translation. Add it to locales/fr.json'),
    );
  });

  test("a country's file adds to its language's, and English fills the gaps", () => {
    const files = {
      'locales/pt.json': { Add: 'Adicionar', Delete: 'Eliminar' },
      'locales/pt-BR.json': { Delete: 'Excluir' },
    };
    expect(translate(files, ['en', 'pt-BR'], 'pt-BR', '新增', '删除', '编辑')).toEqual([
      'Adicionar',
      'Excluir',
      'Edit',
    ]);
  });

  test('a German project keeps its own texts, which have an English translation', () => {
    const files = { 'locales/de.json': { Add: 'Neu' }, 'locales/en.json': { Ausleihe: 'Lending' } };
    expect(translate(files, ['de', 'en'], 'de', 'Ausleihe', '新增')).toEqual(['Ausleihe', 'Neu']);
    expect(translate(files, ['de', 'en'], 'en', 'Ausleihe', '新增')).toEqual(['Lending', 'Add']);
  });

  test("an English project rewords core's text by its English", () => {
    expect(translate({ 'locales/en.json': { Add: 'New' } }, ['en'], 'en', '新增')).toEqual(['New']);
  });
});
