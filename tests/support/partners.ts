import { createHmac, randomUUID } from 'node:crypto';

const encode = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');

/** A ticket as docs/platform/partners.md tells a partner to make it. */
export function ticketOf(key, partner, login, claims = {}, header = { alg: 'HS256', typ: 'JWT' }) {
  const iat = Math.floor(Date.now() / 1000);
  const body = `${encode(header)}.${encode({ iss: partner, sub: login, aud: 'qiping', iat, exp: iat + 60, jti: randomUUID(), ...claims })}`;
  return `${body}.${createHmac('sha256', key).update(body).digest('base64url')}`;
}

/** Sets a partner up in a division, as an administrator does, and gives its key. */
export async function setUpPartner(city, bindSystemCode, divisionCode, values = {}, by = 'admin') {
  const known = await city.row(by, 'Setting/Partners', { bindSystemCode }, { DivisionCode: divisionCode });
  const [action, json] = known
    ? ['edit', { id: known.id }]
    : ['add', { divisionCode, bindSystemCode, title: bindSystemCode }];
  const { id } = (await city.act(by, 'Setting/Partners', action, { ...json, ...values })).body;
  return (await city.act(by, 'Setting/Partners', 'issueKey', { id })).body.secrets[0].value;
}
