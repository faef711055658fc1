/** A ticket is a JSON Web Token, signed with a partner's key by HS256. docs/platform/partners.md shows how to make one. */

import { randomUUID } from 'node:crypto';
import { decodeJwt, errors, jwtVerify, SignJWT } from 'jose';
import { attempt, isError, isString } from 'lodash-es';
import { type Context, queryRows, sql, type Values } from 'qiping/plugin';
import { sha256 } from '../../login/server/index.ts';

/**
 * This server's name, as the audience of incoming tickets and the issuer of outgoing ones. Neither kind is then
 * accepted as the other.
 */
const OWN_AUDIENCE = 'qiping';

const LIFETIME_SECONDS = 300;
const CLOCK_TOLERANCE_SECONDS = 30;

/** In place of a hash in spent_ticket: every ticket that was issued before that row's time counts as used. */
export const ALL_EARLIER = 'all earlier';

export interface Claim {
  partner: string;
  login: string;
}

/** Decodes who a ticket claims to be from and for, without verifying it. */
export function decodeClaim(ticket: string): Claim | undefined {
  const claims = attempt(() => decodeJwt(ticket));
  if (isError(claims) || !isString(claims.iss) || !isString(claims.sub)) return undefined;
  return { partner: claims.iss, login: claims.sub };
}

/** Verifies the ticket and marks it as used. Returns why it is invalid, or undefined if it was valid. */
export async function consumeTicket(
  { db, now }: Context,
  ticket: string,
  key: string,
): Promise<string | undefined> {
  try {
    const { payload } = await jwtVerify(ticket, Buffer.from(key), {
      algorithms: ['HS256'],
      audience: OWN_AUDIENCE,
      requiredClaims: ['exp', 'jti'],
      maxTokenAge: LIFETIME_SECONDS,
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
      currentDate: now,
    });
    const fresh = await queryRows(
      db,
      sql`
      with expired as (delete from spent_ticket where time < now() - interval '1 day')
      insert into spent_ticket (hash) select ${sha256(JSON.stringify([key, payload.jti]))}
      where not exists (select from spent_ticket where hash = ${ALL_EARLIER} and time > to_timestamp(${payload.iat}))
      on conflict do nothing returning hash`,
    );
    return fresh.length > 0 ? undefined : '票据已用过';
  } catch (error) {
    if (!(error instanceof errors.JOSEError)) throw error;
    if (error instanceof errors.JWTExpired) return '票据已过期';
    return error instanceof errors.JWTClaimValidationFailed
      ? '票据的 aud、iat、exp 或 jti 不符合要求'
      : '票据的签名不正确';
  }
}

export function issueTicket(
  { partner, login }: Claim,
  key: string,
  time: number,
  about: Values,
): Promise<string> {
  return new SignJWT({
    ...about,
    iss: OWN_AUDIENCE,
    aud: partner,
    sub: login,
    iat: time,
    exp: time + LIFETIME_SECONDS,
    jti: randomUUID(),
  })
    .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
    .sign(Buffer.from(key));
}
