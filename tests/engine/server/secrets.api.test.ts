import { readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Keyring } from '../../../engine/server/keyring.ts';
import { describeLostSecrets, encryptStoredSecrets } from '../../../engine/server/database/stored-secrets.ts';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { codeOf, NEW_PASSWORD, useAccounts } from '../../support/accounts.ts';
import { DEMO_PASSWORD } from '../../../app/demo/accounts.ts';
import { scratchFolder, useCity } from '../../support/city.ts';
import { contentsOf } from '../../support/database-contents.ts';
import { setUpPartner, ticketOf } from '../../support/partners.ts';
import { WECHAT_APP } from '../../support/wechat.ts';

const scratch = scratchFolder();

describe('a keyring', () => {
  test('gives back any text, and nothing for a value that was altered', async () => {
    const keyring = new Keyring(join(scratch, 'unused'), 'a'.repeat(32));
    const property = fc.asyncProperty(fc.string({ unit: 'grapheme' }), fc.nat(), async (secret, place) => {
      const stored = await keyring.encrypt(secret);
      const index = place % (stored.length - 1);
      const altered = stored.slice(0, index) + (stored[index] === '0' ? '1' : '0') + stored.slice(index + 1);
      expect([keyring.decrypt(stored), keyring.decrypt(altered)]).toEqual([secret, undefined]);
    });
    await fc.assert(property, { seed: 1 });
  });

  test('that several processes make at once serves them all, and only its owner can read it', async () => {
    const file = join(scratch, 'shared', 'secret.key');
    const stored = await Promise.all(['a', 'b', 'c'].map((text) => new Keyring(file).encrypt(text)));
    expect(stored.map((each) => new Keyring(file).decrypt(each))).toEqual(['a', 'b', 'c']);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(() => new Keyring(file, 'short')).toThrow('32 characters');
  });
});

describe('the stored secrets', () => {
  const city = useCity();
  const { addUser, changePassword, signIn } = useAccounts(city);
  const held = { amap: 'amap-security-code', wechat: WECHAT_APP.wechatSecret };

  const lost = async (keyring = city.runtime.keyring) =>
    describeLostSecrets(city.runtime.database.sql, keyring, city.runtime.secretColumns);
  const enter = async (key) =>
    (await city.call(null, `${AUTH}/ProviceLogin`, { json: { token: ticketOf(key, 'province', 'city') } }))
      .body.succeded;
  const isWechatOffered = async () => (await city.get(null, `${AUTH}/GetWeChatAuthAccount`)).isOffered;
  const amapCode = async () => (await city.get('city', '/api/risk/stations')).survey.securityJsCode;

  test('are nowhere in the database, and work', async () => {
    await addUser('two');
    const { challenge, enrolment } = await city.post('two', `${AUTH}/BeginSecondFactor`, {});
    await city.post('two', `${AUTH}/ConfirmSecondFactor`, {
      challenge,
      secondFactor: codeOf(enrolment.secret),
    });
    held.totp = enrolment.secret;
    held.unconfirmed = (await city.post('bank', `${AUTH}/BeginSecondFactor`, {})).enrolment.secret;
    held.partner = await setUpPartner(city, 'province', '110100');
    const host = { domain: '127.0.0.1', amapKey: 'key', amapSecurityJsCode: held.amap, ...WECHAT_APP };
    await city.act('admin', 'Setting/Hosts', 'add', host);

    const visible = JSON.stringify([
      (await contentsOf(city.runtime)).tables,
      await city.get(null, '/api/site'),
    ]);
    const key = readFileSync(city.runtime.keyring.file, 'utf8').trim();
    expect([...Object.values(held), key].filter((secret) => visible.includes(secret))).toEqual([]);
    expect([await enter(held.partner), await isWechatOffered(), await amapCode(), await lost()]).toEqual([
      true,
      true,
      held.amap,
      undefined,
    ]);
  });

  test('move to a new key that is put first', async () => {
    const { database, keyring } = city.runtime;
    const newKey = 'n'.repeat(32);
    await encryptStoredSecrets(database.sql, new Keyring(keyring.file, newKey), city.runtime.secretColumns);
    expect(await lost(new Keyring(join(scratch, 'none'), newKey))).toBeUndefined();
    const both = `${readFileSync(keyring.file, 'utf8')},${newKey}`;
    await encryptStoredSecrets(database.sql, new Keyring(keyring.file, both), city.runtime.secretColumns);
    expect(await enter(held.partner)).toBe(true);
  });

  test('are all that is lost with the key: each is named, lets nobody in, and can be set again', async () => {
    const { database, keyring } = city.runtime;
    renameSync(keyring.file, join(scratch, 'lost.key'));
    await encryptStoredSecrets(database.sql, keyring, city.runtime.secretColumns);
    expect(await lost()).toMatch(
      /totp_secret: two\n.*amap.*127.0.0.1\n.*wechat_secret: 127.0.0.1\n.*110100 province/,
    );
    expect(await lost(new Keyring(join(scratch, 'lost.key')))).toBeUndefined();

    const refusal = { succeded: false, Message: expect.stringContaining('联系管理员解除') };
    expect(await signIn('two')).toMatchObject(refusal);
    expect(await changePassword('two', DEMO_PASSWORD, NEW_PASSWORD)).toMatchObject(refusal);
    expect([await enter(held.partner), await isWechatOffered(), await amapCode()]).toEqual([
      false,
      false,
      undefined,
    ]);
    expect(await city.row('admin', 'Setting/Partners', { bindSystemCode: 'province' })).toMatchObject({
      hasKey: false,
    });
    expect((await signIn('station')).succeded).toBe(true);

    await city.act('admin', 'Setting/User', 'resetSecondFactor', {
      id: await city.idOf('qiping.account', 'login_code', 'two'),
    });
    await city.act('admin', 'Setting/Hosts', 'edit', {
      id: await city.idOf('qiping.host', 'domain', '127.0.0.1'),
      ...WECHAT_APP,
    });
    const key = await setUpPartner(city, 'province', '110100');
    expect([(await signIn('two')).succeded, await isWechatOffered(), await enter(key)]).toEqual([
      true,
      true,
      true,
    ]);
  });
});
