/** The release stored the cameras' addresses in the clear, with any token in them. */
import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { withRuntime } from '../../../app/commands/command.ts';
import { useCopy } from '../../support/city.ts';
import { contentsOf, withStorage } from '../../support/database-contents.ts';
import { platformWithout } from '../../support/modules.ts';
import { storeReleased, useUpgradedCity } from '../../support/released.ts';

const addressWith = (token) => `http://127.0.0.1/live.m3u8?token=${token}`;

const STORED = `
  insert into station (name, station_code, station_type, division_code, is_valid) values ('一号站', 'S0001', 1, '110105', true);
  insert into qiping.account (login_code, user_name, role, kind, is_valid, is_deleted)
    values ('admin', '管理员', 'manager', 'manager', true, false);
  insert into monitor (name, station_id, stream_url, is_valid, write_time)
    values ('大门', 1, '${addressWith('stored-token')}', true, now()), ('库房', 1, null, true, now())`;

const city = useUpgradedCity(STORED);

const played = async () =>
  map((await city.get('admin', '/api/sunshine', { StationId: 1 })).cameras, 'streamUrl');
const update = (values) => city.post('admin', '/api/samr/Monitor/Update', values);

test('a stored address is encrypted, and still plays after its camera is edited', async () => {
  await update({ id: 1, name: '正门' });
  expect(await played()).toEqual([addressWith('stored-token'), null]);
  expect(JSON.stringify(await contentsOf(city.runtime))).not.toContain('stored-token');
});

test('a new address is in the clear in no table, log or list', async () => {
  await update({ id: 2, streamUrl: addressWith('new-token') });
  expect(await played()).toEqual([addressWith('stored-token'), addressWith('new-token')]);
  const { list } = await city.get('admin', '/api/samr/Monitor/list');
  expect(map(list, 'streamState')).toEqual(['registered', 'registered']);
  expect(JSON.stringify([list, await contentsOf(city.runtime)])).not.toContain('new-token');
});

test('a camera whose address no key decrypts has none, and the others play', async () => {
  await city.sql(
    `update monitor set stream_url = overlay(stream_url placing '00000000' from 13) where id = 1`,
  );
  expect(await played()).toEqual([null, addressWith('new-token')]);
});

const withoutCameras = useCopy((copy) =>
  withStorage(copy, ({ database }) => storeReleased(database.sql, STORED)),
);

test('a stored address is encrypted even if its module is left out', async () => {
  const contents = await withRuntime(
    { ...withoutCameras, project: platformWithout('supervision') },
    contentsOf,
  );
  expect(JSON.stringify(contents)).toContain('大门');
  expect(JSON.stringify(contents)).not.toContain('stored-token');
});
