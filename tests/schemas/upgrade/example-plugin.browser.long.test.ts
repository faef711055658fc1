/** The example plugin of the first release, unchanged, built and run as that release's guide says. */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { sumBy } from 'lodash-es';
import { expect, test } from 'vitest';
import { loadRegistry } from '../../../app/plugins.ts';
import { scratchFolder, useCity, useCopy } from '../../support/city.ts';
import { qiping } from '../../support/command.ts';
import { compile, installTypes } from '../../support/plugins.ts';

const YEARS = '/api/plugins/due/years';
const project = scratchFolder();
const [plugin, schemas] = [join(project, 'dist/plugin.mjs'), join(project, 'schemas')];
cpSync('tests/samples/released-plugin', project, { recursive: true });

const city = useCity({
  folder: schemas,
  parts() {
    installTypes(project);
    compile(project);
    return loadRegistry([plugin]);
  },
});
const copy = useCopy();

test("its route reads the caller's rows, and refuses in their language", async () => {
  const countFor = async (login) => sumBy(await city.get(login, YEARS, { Years: 10 }), 'count');
  const [own, all] = [await countFor('station'), await countFor('admin')];
  expect(own).toBeGreaterThan(0);
  expect(all).toBeGreaterThan(own);
  const refused = await city.call('station', `${YEARS}?years=11`, { headers: { 'accept-language': 'en' } });
  expect([refused.status, refused.body.Message]).toEqual([400, expect.stringMatching(/from 1 to 10/)]);
  expect((await city.call(null, YEARS)).status).toBe(401);
});

test('its schemas pass the check, and its screen and cell draw in Chromium', () => {
  const options = ['--plugin', plugin, '--schemas', schemas];
  expect(qiping({}, 'check', '--strict', ...options).status).toBe(0);
  expect(qiping(copy, 'smoke', 'GasCylinder/DueBoard', ...options)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(' 0 failed'),
  });
});
