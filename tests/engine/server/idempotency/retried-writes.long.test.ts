/** Real servers are killed amid refunds, and every refund is then sent again with its key. */
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'lodash-es';
import { expect, test, vi } from 'vitest';
import { withRuntime } from '../../../../app/commands/command.ts';
import { findAccountByLogin } from '../../../../plugins/login/server/accounts.ts';
import { openSession } from '../../../../plugins/login/server/sessions.ts';
import { useCopy } from '../../../support/city.ts';
import { serving } from '../../../support/command.ts';

const copy = useCopy();

test('each refund is booked once, whichever process gets its retry and wherever the kill fell', async () => {
  const token = await withRuntime(copy, async (runtime) =>
    openSession(runtime.database.sql, (await findAccountByLogin(runtime, 'station')).id, 'script'),
  );
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const post = ({ origin }, action, key, json) =>
    fetch(`${origin}/api/actions/Regulatory/Deposit/${action}`, {
      method: 'POST',
      headers: { ...headers, 'idempotency-key': key },
      body: JSON.stringify(json),
    }).then((response) => response.json());
  const start = () => Promise.all(range(copy.databaseUrl ? 2 : 1).map(() => serving(copy)));

  let servers = await start();
  const { id } = await post(servers[0], 'add', 'add', {
    receiptNo: 'KILL',
    customerName: '张三',
    amount: 9999,
  });
  const refund = (number) =>
    Promise.all(servers.map((server) => post(server, 'refund', `refund ${number}`, { id, refundAmount: 1 })));
  let sent = 0;
  for (const milliseconds of [0, 7, 19]) {
    const keepSending = async () => {
      for (;;) await refund(sent++);
    };
    const [enough, sending] = [sent + 20, Promise.allSettled(range(4).map(keepSending))];
    await vi.waitUntil(() => sent >= enough, 60_000);
    await sleep(milliseconds);
    await Promise.all([...servers.map((server) => server.stop('SIGKILL')), sending]);
    servers = await start();
  }
  try {
    for (const number of range(sent))
      expect(await refund(number)).toEqual(servers.map(() => ({ id, changed: 1 })));
    const listed = await fetch(`${servers[0].origin}/api/data/Regulatory/Deposit?ReceiptNo=KILL`, {
      headers,
    });
    expect((await listed.json()).list).toMatchObject([{ refunded: sent }]);
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}, 300_000);
