/** What the generated tests say of a sound engine. tests/engine/testing/faults.long.test.ts breaks it. */
import { flatMap, map } from 'lodash-es';
import { expect, test, vi } from 'vitest';
import { msg } from '../../../engine/schema/messages.ts';
import { RequestError } from '../../../engine/server/errors.ts';
import { listPage } from '../../support/schemas.ts';
import { unsound, useSmoke } from '../../support/smoke.ts';

const hoistPage = (rowActions) =>
  listPage({ source: { entity: 'hoist' }, columns: { code: {} }, rowActions });
const recode = { fields: { code: {} }, effect: 'onlyH1' };

const { city, reads, writes } = useSmoke({
  schemas: {
    'pages/Test/Empty.json': listPage({ source: { entity: 'cylinder', where: { volume: 1 } } }),
    'pages/Test/Twin.json': hoistPage({ drop: { remove: {} } }),
    'pages/Test/Guessed.json': hoistPage({ recode: { update: recode } }),
    'pages/Test/Told.json': hoistPage({ recode: { update: { ...recode, examples: { code: 'H1' } } } }),
    'pages/Test/Crashing.json': hoistPage({ crash: { update: { effect: 'crash' } } }),
  },
  plugin: {
    effects: {
      async onlyH1([{ code }]) {
        if (code !== 'H1') throw new RequestError('conflict', msg('Only H1 will do'));
      },
      crash: (_, { db }) => db.selectFrom('nowhere').selectAll().execute(),
    },
  },
});

test('a sound page passes, and one with no rows fails', async () => {
  expect(unsound(await reads('Test/Large'))).toEqual([]);
  expect(await reads('Test/Empty')).toMatchObject([{ name: 'has rows', outcome: 'failed' }]);
});

test('a page that may be empty has only its permission tested when it is', async () => {
  await city.sql('delete from qiping.host');
  expect(map(await reads('Setting/Hosts'), 'outcome')).toEqual(['skipped', 'passed', 'passed']);
});

test('a sound report passes', async () => {
  expect(unsound(await reads('Test/Report'))).toEqual([]);
});

test("a folder's own entities are written from nothing, by those who may, and a shared write once", async () => {
  const tested = await writes('Test/Repairs', 'Test/Hoists', 'Test/Twin');
  expect(unsound(flatMap(tested, 'results'))).toEqual([]);
  expect(tested.map(({ action, caller }) => `${action.name} by ${caller.login}`)).toEqual([
    'add by station',
    'order by city',
    'begin by station',
    'finish by station',
    'close by city',
    'add by station',
    'edit by station',
    'condemn by station',
    'delete by station',
  ]);
  expect(map(tested[3].results, 'name')).toEqual([
    'finish is accepted, and reads back',
    'finish is refused without its required inputs',
    'finish is a 409 on a stale version',
    'finish is a 409 from a wrong state',
    'finish is a 403 without its grant',
    'finish is refused outside the scope',
    'finish is refused to those who are no party to it',
  ]);
});

test('the writes leave the rows, the log and the configuration as they were', async () => {
  const state = async () => [
    await city.sql(
      'select (select count(*) from hoist) as hoists, count(*) as entries from qiping.audit_log',
    ),
    await city.get('admin', '/javaApi/newSamr/GetParameter'),
    city.runtime.configuration.revision,
  ];
  const before = await state();
  expect(unsound(flatMap(await writes('Test/Hoists', 'Setting/Parameter'), 'results'))).toEqual([]);
  expect(await state()).toEqual(before);
});

test('a write that a rule refuses is skipped with the refusal, until it has an example', async () => {
  expect(flatMap(await writes('Test/Guessed'), 'results')).toEqual([
    {
      name: 'recode is accepted, and reads back',
      outcome: 'skipped',
      reason: 'admin was refused with 409: Only H1 will do',
    },
  ]);
  expect(unsound(flatMap(await writes('Test/Told'), 'results'))).toEqual([]);
});

test('a write that crashes fails, and the next is tested all the same', async () => {
  const logged = vi.spyOn(console, 'error').mockReturnValue();
  const tested = await writes('Test/Crashing', 'Test/Twin');
  logged.mockRestore();
  expect(map(tested, 'results.0')).toMatchObject([
    { outcome: 'failed', reason: expect.stringContaining('answered 500') },
    { outcome: 'passed' },
  ]);
});
