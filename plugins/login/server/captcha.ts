import { randomInt, randomUUID } from 'node:crypto';
import { queryRows, type RequestContext, sql } from 'qiping/plugin';
import { AUTH } from '../protocol.ts';

/** The login call has no field for the captcha's id, so a cookie carries it. */
const COOKIE = 'captcha';
const LETTERS = '23456789abcdefhkmnprstuvwxyz';

type Draw = (text: string, options: object) => string;

export async function sendCaptcha({ db, reply }: RequestContext): Promise<string> {
  // It parses a font as it loads, which would slow every start.
  const draw = (await import('svg-captcha')).default as unknown as Draw;
  const id = randomUUID();
  const answer = Array.from({ length: 4 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
  await sql`
    with expired as (delete from qiping.captcha where expire_time < now())
    insert into qiping.captcha (id, answer, expire_time) values (${id}, ${answer}, now() + interval '5 minutes')`.execute(
    db,
  );
  reply.type('image/svg+xml').setCookie(COOKIE, id, { path: AUTH, httpOnly: true, sameSite: 'strict' });
  return draw(answer, { width: 120, height: 40, fontSize: 44, noise: 2 });
}

/** A captcha can be answered once, whether rightly or wrongly. */
export async function verifyCaptcha({ db, request }: RequestContext, given: string): Promise<boolean> {
  const id = request.cookies[COOKIE]?.replace(/[^\w-]/g, '') ?? '';
  const [captcha] = await queryRows<{ answer: string }>(
    db,
    sql`delete from qiping.captcha where id = ${id} and expire_time > now() returning answer`,
  );
  return captcha?.answer === given.toLowerCase();
}
