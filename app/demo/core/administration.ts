/** Rows for the pages of locked accounts, logs and the outbox. The addresses are those reserved for examples. */
import { range } from 'lodash-es';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { toStoredText } from '../../../engine/schema/translations.ts';
import { writeAuditLog } from '../../../engine/server/audit-log.ts';
import { catalogFor } from '../../../engine/server/runtime.ts';
import { logSignIn } from '../../../plugins/login/server/sign-in-log.ts';
import type { DemoLogin } from '../accounts.ts';
import type { DemoContext } from '../context.ts';

const ADDRESSES = ['192.0.2.10', '192.0.2.23', '198.51.100.7'];

async function addSignIns({ context, random, now }: DemoContext, accounts: DemoLogin[]): Promise<void> {
  for (const hours of range(72, 0, -2)) {
    const { loginCode: login, userName: name, region } = random.pick(accounts);
    const past = {
      ...context,
      caller: { ...context.caller, login, name },
      catalog: catalogFor(context.runtime, region ?? context.catalog.region.code),
      now: new Date(now.getTime() - hours * 3_600_000 + random.between(0, 3_000_000)),
      address: random.pick(ADDRESSES),
    };
    await logSignIn(past, random.chance(0.15) ? 'loginFailed' : 'login', '密码');
  }
}

export async function addAdministration(demo: DemoContext, accounts: DemoLogin[]): Promise<void> {
  const { add, now, context } = demo;
  const divisionCode = context.catalog.region.code;
  const minutesOn = (minutes: number): string => formatInstant(new Date(now.getTime() + minutes * 60_000));

  const failures = { divisionCode, firstTime: minutesOn(-3), lastTime: minutesOn(0) };
  await add('lockout', [
    { ...failures, subjectType: 'account', subject: 'root', failures: 5, lockedUntil: minutesOn(15) },
    { ...failures, subjectType: 'address', subject: '198.51.100.7', failures: 5 },
  ]);
  const message = {
    title: toStoredText(context.catalog, '演示数据'),
    rowId: 1,
    channel: 'webhook',
    recipient: 'demo',
    time: minutesOn(-1300),
    endTime: minutesOn(0),
  };
  await add('outboxMessage', [
    { ...message, state: 'sent', attempts: 1 },
    { ...message, state: 'failed', attempts: 8, cause: 'HTTP 502' },
  ]);
  await addSignIns(demo, accounts);
  await writeAuditLog(context, [{ action: 'demo', auditAction: '初始化', label: context.t('演示数据') }]);
}
