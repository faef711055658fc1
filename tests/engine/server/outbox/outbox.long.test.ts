/** The built server, with its settings in the environment, is killed while it sends. */
import { map, range, uniq } from 'lodash-es';
import { afterAll, expect, test, vi } from 'vitest';
import { createDeliveryFolder } from '../../../support/automation-project.ts';
import { useCopy } from '../../../support/city.ts';
import { runOrThrow, serving } from '../../../support/command.ts';
import { useMailReceiver, useWebhookReceiver, WEBHOOK_SECRET } from '../../../support/receivers.ts';

const cwd = createDeliveryFolder({
  crate: {
    automations: {
      added: {
        on: 'create',
        notify: { roles: ['manager'], message: '{name}', mail: true },
        webhook: { to: 'stock', message: '{name}' },
      },
      counted: {
        on: { schedule: '* * * * *' },
        once: true,
        when: { name: 'C0' },
        webhook: { to: 'stock', message: 'by the clock' },
      },
    },
  },
});
const copy = useCopy(() => undefined);
const [smtp, hook] = [useMailReceiver(), useWebhookReceiver()];
let server;
afterAll(() => server?.stop());

test('a kill loses no message, a repeat keeps its id, and a schedule runs by itself', async () => {
  const site = { ...copy, cwd };
  for (const command of [['migration', '--write'], ['init']]) runOrThrow(site, ...command);
  const headers = {
    authorization: `Bearer ${runOrThrow(site, 'token', 'admin').trim()}`,
    'content-type': 'application/json',
  };
  vi.stubEnv('QIPING_SMTP_URL', smtp.url);
  vi.stubEnv('QIPING_MAIL_FROM', 'shop@example.test');
  vi.stubEnv('QIPING_WEBHOOK_STOCK_URL', hook.url);
  vi.stubEnv('QIPING_WEBHOOK_STOCK_SECRET', WEBHOOK_SECRET);
  const post = async (path, json) =>
    expect(
      (await fetch(server.origin + path, { method: 'POST', headers, body: JSON.stringify(json) })).status,
    ).toBe(200);
  const names = range(30).map((index) => `C${index}`);

  hook.answer = () => undefined;
  server = await serving(site);
  await post('/api/samr/Auth/UpdateUser', { id: 1, notificationEmail: 'admin@example.test' });
  for (const name of names.slice(0, -1)) await post('/api/actions/Shop/Crates/add', { name });
  await expect.poll(() => hook.calls.length, { timeout: 10_000 }).toBeGreaterThan(0);
  await post('/api/actions/Shop/Crates/add', { name: names.at(-1) });
  await server.stop('SIGKILL');

  const unanswered = hook.calls.splice(0);
  hook.answer = (response) => response.end();
  server = await serving(site);
  const called = () => hook.calls.map(({ body }) => JSON.parse(body).message).toSorted();
  await expect.poll(called, { timeout: 150_000 }).toEqual([...names, 'by the clock'].toSorted());
  await expect
    .poll(() => uniq(map(smtp.mails, 'subject')).toSorted(), { timeout: 30_000 })
    .toEqual(names.toSorted());
  expect(map(hook.calls, 'headers.webhook-id')).toEqual(
    expect.arrayContaining(map(unanswered, 'headers.webhook-id')),
  );
}, 300_000);
