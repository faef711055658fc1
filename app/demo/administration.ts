/** Something for each of the administrators' pages to show. Hosts and addresses are those reserved for examples. */
import { randomBytes } from 'node:crypto';
import { range } from 'lodash-es';
import { formatInstant } from '../../engine/schema/calendar.ts';
import { writeAuditLog } from '../../engine/server/audit-log.ts';
import { replaceRecords } from '../../engine/server/database/records.ts';
import { catalogFor, type Context } from '../../engine/server/runtime.ts';
import { logSignIn } from '../../plugins/login/server/sign-in-log.ts';
import { PARTNERS, partnersIn } from '../../plugins/partners/server/partners.ts';
import type { DemoLogin } from './accounts.ts';
import type { Workshop } from './workshop.ts';

const ADDRESSES = ['192.0.2.10', '192.0.2.23', '198.51.100.7'];

async function addSignIns(context: Context, { dice, now }: Workshop, accounts: DemoLogin[]): Promise<void> {
  for (const hours of range(72, 0, -2)) {
    const { loginCode: login, userName: name, region } = dice.pick(accounts);
    const past = {
      ...context,
      caller: { ...context.caller, login, name },
      catalog: catalogFor(context.runtime, region ?? context.catalog.region.code),
      now: new Date(now.getTime() - hours * 3_600_000 + dice.between(0, 3_000_000)),
      address: dice.pick(ADDRESSES),
    };
    await logSignIn(past, dice.chance(0.15) ? 'loginFailed' : 'login', '密码');
  }
}

export async function addAdministration(
  context: Context,
  workshop: Workshop,
  accounts: DemoLogin[],
): Promise<void> {
  const { db, catalog } = context;
  const { add, now } = workshop;
  const divisionCode = catalog.region.code;
  const minutesOn = (minutes: number): string => formatInstant(new Date(now.getTime() + minutes * 60_000));

  await add('host', [
    {
      domain: 'qiping.example',
      divisionCode,
      title: '示范市气瓶监管平台',
      recordNumbers: '示例备00000001号',
    },
  ]);
  const failures = { divisionCode, firstTime: minutesOn(-3), lastTime: minutesOn(0) };
  await add('lockout', [
    { ...failures, subjectType: 'account', subject: 'root', failures: 5, lockedUntil: minutesOn(15) },
    { ...failures, subjectType: 'address', subject: '198.51.100.7', failures: 5 },
  ]);
  for (const { code, title, quickLinkFor, takesOver, isQuickLink } of partnersIn(context.runtime, catalog)) {
    if (!quickLinkFor && !takesOver) continue;
    const key = {
      key: await context.runtime.keyring.encrypt(randomBytes(32).toString('hex')),
      keyTime: now,
    };
    await replaceRecords(db, PARTNERS, { divisionCode, code }, [
      { title, url: `https://partner.example/${code}`, isQuickLink, isValid: true, ...key },
    ]);
  }
  await addSignIns(context, workshop, accounts);
  await writeAuditLog(context, [{ action: 'demo', deed: '初始化', label: '演示数据' }]);
}
