/** Who may make and change which account. The entity's scope has already kept to the caller's division. */
import { sql } from 'kysely';
import { compact, map, reject, some, without } from 'lodash-es';
import { holdsAllOf } from '../../../engine/schema/access.ts';
import { complaint } from '../../../engine/schema/form-schema.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import type { Role } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Secret } from '../../../engine/schema/view/views.ts';
import { selectRecords } from '../../../engine/server/database/records.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { moreThanHeld, Refusal } from '../../../engine/server/refusal.ts';
import { type Draft, isSound, touches, type Writing } from '../../../engine/server/write/draft.ts';
import { callerWith, KINDS, roleOf } from './accounts.ts';
import { forgetFailures } from './lockout.ts';
import { exceedsIssuer } from './password-issuer.ts';
import { issuePassword } from './passwords.ts';
import { rowsBeyondScope } from './scope-comparison.ts';
import { closeSessionsOf } from './sessions.ts';

const UNIT_FIELDS = Object.values(KINDS).map(({ unit }) => `${unit}Id`);

/** The caller must hold all that the account's role grants. */
async function heldRole(writing: Writing, values: Values): Promise<{ role?: Role; isUsable: boolean }> {
  const { catalog, role } = await roleOf(writing, values);
  if (role && !holdsAllOf(catalog, writing.caller, role)) throw moreThanHeld();
  return { role, isUsable: catalog.roles.has(String(values.role)) };
}

/** Leaves the account with one unit, of its role's kind. */
async function settleRole(draft: Draft, writing: Writing): Promise<void> {
  const { values, problems } = draft;
  const { kind } = (await heldRole(writing, values)).role ?? {};
  if (kind && touches(draft, 'kind') && (values.kind ?? kind) !== kind)
    return void problems.push({ field: 'role', message: phrase('与用户类型不符') });
  const unit = kind && KINDS[kind]?.unit;
  values.kind = kind;
  for (const name of without(UNIT_FIELDS, `${unit}Id`)) values[name] = null;
  if (unit && !values[`${unit}Id`]) problems.push({ field: `${unit}Id`, message: complaint('required') });
  else if (!(await heldRole(writing, values)).isUsable)
    problems.push({ field: 'role', message: phrase('不存在、已停用，或不适用于该单位所在的地区') });
}

/** Writes to accounts take turns, and the last one may have been against the caller. */
async function expectStillInOffice({ db, caller: { login, role } }: Writing): Promise<void> {
  const [own] = await selectRecords<Row>(db, 'account', { loginCode: login });
  if (own && (!own.isValid || own.role !== role)) throw moreThanHeld();
}

/** With that, this keeps the last manager from being disabled. */
function expectOthers(rows: Values[], { caller }: Writing): void {
  if (some(rows, { loginCode: caller.login }))
    throw new Refusal('forbidden', phrase('不能对自己的账号执行此操作，请联系其他管理员'));
}

/** Whoever sets an account's password, or removes what guards it, can sign in as it and see all that it sees. */
async function expectWithinScope(values: Values, writing: Writing): Promise<void> {
  const { role } = await heldRole(writing, values);
  const entity =
    role && (await rowsBeyondScope(writing, await callerWith(writing.db, role, values), writing.caller));
  if (entity)
    throw new Refusal(
      'forbidden',
      phrase('账号 {login} 能看到您的辖区之外的记录（{title}），请由上级管理员或系统管理员操作', {
        login: String(values.loginCode),
        title: phrase(entity.title),
      }),
    );
}

export const accountRule: SaveRule = async (drafts, writing) => {
  await expectStillInOffice(writing);
  for (const draft of drafts) {
    const isReassigned = touches(draft, 'role', 'kind', ...UNIT_FIELDS);
    if (draft.before) {
      await heldRole(writing, draft.before);
      if (isReassigned || touches(draft, 'isValid', 'totpSecret')) expectOthers([draft.before], writing);
    } else if (/\s/.test(String(draft.values.loginCode)))
      draft.problems.push({ field: 'loginCode', message: phrase('不能包含空格') });
    if (isReassigned) await settleRole(draft, writing);
    const isOpened = touches(draft, 'totpSecret') || (touches(draft, 'isValid') && draft.values.isValid);
    if (isSound(draft) && (isReassigned || isOpened)) await expectWithinScope(draft.values, writing);
  }
};

async function newPassword({ id, loginCode }: Row, { db, caller, t }: Writing): Promise<Secret> {
  const login = String(loginCode);
  await forgetFailures(db, login);
  return {
    title: t('{login} 的一次性密码，首次登录时须修改', { login }),
    value: await issuePassword(db, id, (caller.operator ?? caller).login),
  };
}

export const oneTimePassword: Effect = async (rows, writing, drafts) => {
  const stored = compact(map(drafts, 'before'));
  expectOthers(stored, writing);
  for (const values of stored) await expectWithinScope(values, writing);
  const secrets: Secret[] = [];
  for (const row of rows) secrets.push(await newPassword(row, writing));
  return secrets;
};

/** The administrator who issued a password may have chosen the next one, and bound a WeChat, in the owner's place. */
export const resetPromotedPassword: Effect = async (_rows, writing, drafts) => {
  const secrets: Secret[] = [];
  for (const { values, before } of drafts) {
    const row = values as Row;
    const isMoved = ['role', ...UNIT_FIELDS].some((name) => (row[name] ?? null) !== (before?.[name] ?? null));
    if (!isMoved || !(await exceedsIssuer(writing, row.id))) continue;
    await sql`update account set wechat_id = null where id = ${row.id}`.execute(writing.db);
    const title = writing.t(
      '{login} 的权限已超出原发放密码的管理员，原密码和微信绑定已失效。请转交新的一次性密码',
      {
        login: String(row.loginCode),
      },
    );
    secrets.push({ ...(await newPassword(row, writing)), title });
  }
  return secrets.length > 0 ? secrets : undefined;
};

/** Enabling the account again must not bring its old sessions back. */
export const signOutDisabled: Effect = async (rows, { db }) => {
  for (const { id } of reject(rows, 'isValid')) await closeSessionsOf(db, id);
};
