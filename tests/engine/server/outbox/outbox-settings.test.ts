import { expect, test } from 'vitest';
import { readOutboxSettings } from '../../../../engine/server/outbox/outbox-settings.ts';

const secret = Buffer.alloc(32, 'test').toString('base64');
const url = 'https://gateway.example.test/send?token=hush';

test('nothing is configured by default, and an empty variable counts as absent', () => {
  expect(readOutboxSettings({ QIPING_SMTP_URL: '', QIPING_WEBHOOK_SMS_URL: '' })).toEqual({
    webhooks: new Map(),
  });
});

test("a webhook's name is that of its variables, in lower case", () => {
  const { webhooks } = readOutboxSettings({
    QIPING_WEBHOOK_SMS2_URL: url,
    QIPING_WEBHOOK_SMS2_SECRET: secret,
  });
  expect([...webhooks]).toEqual([['sms2', { url, secret }]]);
});

test.each([
  [{ QIPING_SMTP_URL: 'smtps://shop:hush@mail.example.test' }, 'QIPING_MAIL_FROM'],
  [{ QIPING_SMTP_URL: 'shop:hush@mail.example.test', QIPING_MAIL_FROM: 'a@example.test' }, 'QIPING_SMTP_URL'],
  [{ QIPING_MAIL_FROM: 'a@example.test' }, 'QIPING_SMTP_URL'],
  [{ QIPING_WEBHOOK_SMS_URL: url }, 'QIPING_WEBHOOK_SMS_SECRET'],
  [{ QIPING_WEBHOOK_SMS_URL: url, QIPING_WEBHOOK_SMS_SECRET: 'hush' }, 'QIPING_WEBHOOK_SMS_SECRET'],
  [{ QIPING_WEBHOOK_SMS_SECRET: secret }, 'QIPING_WEBHOOK_SMS_URL'],
  [
    { QIPING_WEBHOOK_SMS_URL: 'https://a:hush@example.test', QIPING_WEBHOOK_SMS_SECRET: secret },
    'QIPING_WEBHOOK_SMS_URL',
  ],
])('%j is refused by the name of the variable, and without its value', (env, variable) => {
  expect(() => readOutboxSettings(env)).toThrow(variable);
  expect(() => readOutboxSettings(env)).not.toThrow('hush');
});
