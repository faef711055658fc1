import { expect, test } from 'vitest';
import { DEMO_PASSWORD } from '../../../app/demo/accounts.ts';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { codeOf, NEW_PASSWORD, useAccounts } from '../../support/accounts.ts';
import { useCity } from '../../support/city.ts';

const city = useCity();
const { addUser, changePassword, setParameter, signIn, statusOf } = useAccounts(city);

const answer = async ({ challenge }, secondFactor) =>
  (await city.call(null, `${AUTH}/login`, { json: { challenge, secondFactor } })).body;

/** A new account that has set up an authenticator a minute ago. */
async function enrolled(login) {
  const id = await addUser(login);
  const { challenge, enrolment } = await city.post(login, `${AUTH}/BeginSecondFactor`, {});
  await city.post(login, `${AUTH}/ConfirmSecondFactor`, {
    challenge,
    secondFactor: codeOf(enrolment.secret),
  });
  await city.sql('update qiping.totp_use set step = step - 2');
  return { id, secret: enrolment.secret };
}

test('the password alone gives no token, and a code works once', async () => {
  const { secret } = await enrolled('two');
  const [first, second] = [await signIn('two'), await signIn('two')];
  expect([first.code, first.accessToken, first.enrolment]).toEqual(['secondFactor', undefined, undefined]);
  const code = codeOf(secret);
  expect((await answer(first, codeOf(secret, -5))).succeded).toBe(false);
  expect(await statusOf((await answer(first, code.replace(/.../, '$& '))).accessToken)).toBe(200);
  expect([(await answer(second, code)).succeded, (await answer(first, codeOf(secret, 1))).succeded]).toEqual([
    false,
    false,
  ]);
});

test('wrong codes lock the account, however often the password is given again', async () => {
  const { secret } = await enrolled('guesser');
  for (let tries = 0; tries < 5; tries++) await answer(await signIn('guesser'), codeOf(secret, 9));
  expect((await signIn('guesser')).code).toBe('locked');
});

test('a change of password needs the code too, and so does removing it', async () => {
  const { secret } = await enrolled('careful');
  expect((await changePassword('careful', DEMO_PASSWORD, NEW_PASSWORD)).code).toBe('secondFactor');
  expect((await city.call('careful', `${AUTH}/EndSecondFactor`, { json: {} })).status).toBe(400);
  await city.post('careful', `${AUTH}/EndSecondFactor`, { secondFactor: codeOf(secret) });
  expect((await signIn('careful')).succeded).toBe(true);
});

test('an administrator removes a lost one, and no list, form or log shows its secret', async () => {
  const { id, secret } = await enrolled('lost');
  const seen = [
    await city.get('admin', `${AUTH}/GetUser`),
    await city.get('admin', `${AUTH}/GetUser`, { RevealRow: id }),
  ];
  await city.act('districtAdmin', 'Setting/User', 'resetSecondFactor', { id });
  expect((await signIn('lost')).succeded).toBe(true);
  expect(JSON.stringify([seen, await city.sql('select * from qiping.audit_log')])).not.toContain(secret);
});

test('a region that requires it has it set up at the next sign-in, and kept', async () => {
  await setParameter('requireSecondFactor', 'true', '110108');
  const asked = await signIn('station2');
  expect(asked.enrolment.uri).toMatch(/^otpauth:\/\/totp\/.*station2/);
  expect((await answer(asked, codeOf(asked.enrolment.secret))).hasSecondFactor).toBe(true);
  expect((await signIn('station2')).enrolment).toBeUndefined();
  const ending = await city.call('station2', `${AUTH}/EndSecondFactor`, {
    json: { secondFactor: codeOf(asked.enrolment.secret, 1) },
  });
  expect([ending.status, (await signIn('station')).succeded]).toEqual([400, true]);
});
