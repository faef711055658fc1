import { TOTP } from 'otpauth';
import { DEMO_PASSWORD } from '../../app/demo/accounts.ts';
import { AUTH } from '../../plugins/login/protocol.ts';
import { passwordDigest, setPassword } from '../../plugins/login/server/passwords.ts';

export const NEW_PASSWORD = 'Changed#2027';

/** What an authenticator app shows, so many half minutes from now. */
export const codeOf = (secret, steps = 0) =>
  new TOTP({ secret }).generate({ timestamp: Date.now() + steps * 30_000 });

export function useAccounts(city) {
  async function captcha() {
    const cookie = (await city.call(null, `${AUTH}/GetVerifyCode`)).headers.get('set-cookie').split(';')[0];
    const [{ answer }] = await city.sql(
      'select answer from qiping.captcha where id = $1',
      cookie.split('=')[1],
    );
    return { cookie, answer };
  }

  async function withCaptcha(name, json, picture = undefined, headers = {}) {
    const { cookie, answer } = picture ?? (await captcha());
    const init = { json: { verifyCode: answer.toUpperCase(), ...json }, headers: { cookie, ...headers } };
    return (await city.call(null, `${AUTH}/${name}`, init)).body;
  }

  /** The regulator of a division, which is added if the city has none there. */
  async function regulatorIn(divisionCode) {
    const known = await city.row('admin', 'Regulatory/RegulatorUnits', { divisionCode });
    return (
      known?.id ??
      (
        await city.act('admin', 'Regulatory/RegulatorUnits', 'add', {
          divisionCode,
          regulatorName: `局${divisionCode}`,
        })
      ).body.id
    );
  }

  const withToken = (token, url, init = {}) =>
    city.call(null, url, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });

  return {
    captcha,
    regulatorIn,
    withToken,
    statusOf: async (token, headers = {}) => (await withToken(token, '/api/pages', { headers })).status,
    signIn: (Code, change = {}, picture = undefined) =>
      withCaptcha('login', { Code, password: passwordDigest(DEMO_PASSWORD), ...change }, picture),
    changePassword: (code, old, newPassword, change = {}) =>
      withCaptcha('UpdateUserPassword', {
        code,
        oldPassword: passwordDigest(old),
        newPassword,
        confirmPassword: newPassword,
        ...change,
      }),

    /** A new account with the demo's password: a regulator of `division`, unless `values` say otherwise. */
    async addUser(loginCode, division = '110105', values = {}) {
      const regulatorId = await regulatorIn(division);
      const { id } = await city.post('admin', `${AUTH}/AddUser`, {
        loginCode,
        userName: loginCode,
        kind: 'regulator',
        role: 'regulator',
        regulatorId,
        ...values,
      });
      await setPassword(city.runtime.database.sql, id, DEMO_PASSWORD);
      return id;
    },

    setParameter: (name, value, divisionCode) =>
      city.post('admin', '/javaApi/newSamr/AddParameter', { divisionCode, name, value }),
  };
}
