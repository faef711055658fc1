/** `qiping types` and `qiping openapi`. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from 'lodash-es';
import ts from 'typescript';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openapi, types } from '../../../app/commands/describe.ts';
import { OLD_PAGES } from '../../support/back-end.ts';
import { scratchFolder, writeSchemas } from '../../support/city.ts';
import { builtInRegistry } from '../../support/registry.ts';
import { LARGE_CYLINDERS } from '../../support/schemas.ts';

const folder = scratchFolder();
const schemas = writeSchemas(scratchFolder(), {
  ...OLD_PAGES,
  'entities/cylinder.json': {
    fields: { localSeal: { title: 'Seal', type: 'code', required: true, default: 'none' } },
  },
  'pages/GasCylinder/CylinderList.json': { columns: { localSeal: {} } },
  'regions/420100/roles/station.json': { pages: { 'GasCylinder/Large': true } },
  'regions/420100/pages/GasCylinder/Large.json': { ...LARGE_CYLINDERS, title: 'Ends */ a\ncomment' },
});

async function printed(command, options, ...words) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await command.run({
    setup: { schemas, registry: builtInRegistry() },
    positionals: words,
    value: (name) => options[name],
  });
  return log.mock.lastCall[0];
}

const PRELUDE = `
import type { Filters, Reply, Row } from './pages';
declare const large: Row<'GasCylinder/Large'>, valve: Row<'Old/Valves'>;
declare const report: Reply<'Regulatory/RiskFactors'>, list: Reply<'GasCylinder/CylinderList'>;
declare function ask(filters: Filters<'GasCylinder/Large'>): void;
declare function askOld(filters: Filters<'Old/Valves'>): void;
`.trim();

const RIGHT = [
  'large.id.toFixed() + large.barcode.trim() + large.stationName?.trim() + large.volume?.toFixed()',
  "ask({ Barcode: '1', Status: 0, MakeDateStart: '2024-01' })",
  'askOld({ StationIds: [1, 2], Status: [0] })',
  'report.list.map(({ key }) => key.trim()).concat(Object.keys(report.summary))',
  'list.list[0]?.cylinderStatus === 2',
  'list.list[0]?.localSeal?.trim()',
  'valve.price === undefined',
];

const WRONG = [
  'large.barcod',
  'large.barcode.toFixed()',
  'large.stationName.trim()',
  'valve.price === null || valve.price.toFixed()',
  "ask({ Barcod: '1' })",
  'ask({ Status: 99 })',
  "ask({ MakeDate: '2024-01' })",
  "askOld({ StationIds: ['a'] })",
  'report.list[0]?.id',
  'list.summary',
  'list.list[0]?.localSeal.trim()',
  "let page: Row<'GasCylinder/Nothing'>",
];

const writeTypes = once(() => printed(types, { region: '420100' }, join(folder, 'pages.d.ts')));

function linesWithErrors(file, lines, options = {}) {
  const program = ts.createProgram([file], {
    ...options,
    strict: true,
    noEmit: true,
    types: [],
    lib: ['lib.es5.d.ts'],
  });
  return ts
    .getPreEmitDiagnostics(program)
    .map(({ file: source, start, messageText }) =>
      source?.fileName === file ? lines[source.getLineAndCharacterOfPosition(start).line] : messageText,
    );
}

test('tsc accepts right use of the generated types, and refuses each wrong one', async () => {
  expect(await writeTypes()).toMatch(/types of \d+ pages/);
  const lines = [...PRELUDE.split('\n'), ...RIGHT, ...WRONG];
  const file = join(folder, 'plugin.ts');
  writeFileSync(file, lines.join(';\n').replaceAll(';;', ';'));
  expect(linesWithErrors(file, lines)).toEqual(WRONG);
});

test('the generated row types fill Entities, for a plugin that imports qiping/plugin', async () => {
  const right = [
    "import type { Entities } from 'qiping/plugin'",
    "import './pages'",
    "declare const row: Entities['cylinder']",
    'const barcode: string = row.barcode',
    'const category: 1 | 2 | 3 = row.category',
  ];
  const wrong = [
    'const tare: number = row.selfWeight',
    'const owner: string | null = row.stationName',
    'row.fillings',
  ];
  await writeTypes();
  const [file, api] = [join(folder, 'hooks.ts'), join(folder, 'api.d.ts')];
  writeFileSync(api, 'export interface Entities {}');
  const lines = [...right, ...wrong];
  writeFileSync(file, lines.join(';\n'));
  expect(linesWithErrors(file, lines, { skipLibCheck: true, paths: { 'qiping/plugin': [api] } })).toEqual(
    wrong,
  );
});

test("openapi prints a region's calls for a role, in English", async () => {
  const { paths } = JSON.parse(await printed(openapi, { region: '420100', role: 'station' }));
  expect(paths).toHaveProperty([LARGE_CYLINDERS.endpoint.path]);
  expect(JSON.stringify(paths['/api/device/permit'])).not.toMatch(/\p{Script=Han}/u);
  expect(paths).not.toHaveProperty(['/javaApi/newSamr/AddParameter']);
});

test('a wrong option is named, and no other kind of file is overwritten', async () => {
  await expect(printed(openapi, { role: 'staton' })).rejects.toThrow('Did you mean "station"?');
  await expect(printed(openapi, { region: 'Wuhan' })).rejects.toThrow('6-digit division code');
  await expect(printed(openapi, { language: 'fr' })).rejects.toThrow('en or zh');
  await expect(printed(types, {}, join(folder, 'plugin.ts'))).rejects.toThrow('must end in .d.ts');
});
