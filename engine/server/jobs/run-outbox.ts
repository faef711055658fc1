/** Sends what waits in the outbox. Each destination has a loop of its own, so one that is down delays no other. */
import { map } from 'lodash-es';
import { msg } from '../../schema/messages.ts';
import type { Sql } from '../database/database.ts';
import { mailNextNotices } from '../notifications/mail-notices.ts';
import { removeOldNotices } from '../notifications/notice-table.ts';
import type { OutboxSettings } from '../outbox/outbox-settings.ts';
import {
  claimMessages,
  type Destination,
  failOtherDestinations,
  recordFailure,
  recordSuccess,
  removeOldMessages,
  type Sender,
} from '../outbox/outbox-table.ts';
import { createMailSender } from '../outbox/send-mail.ts';
import { createWebhookSender } from '../outbox/send-webhook.ts';
import { pause } from './heartbeat.ts';
import { repeat } from './repeat.ts';
import type { SchedulerOptions } from './scheduled.ts';

const POLL_SECONDS = 2;
const SWEEP_SECONDS = 3600;
/** For each destination and process. */
const CONCURRENT_MESSAGES = 4;
const NOT_CONFIGURED = msg('服务器没有配置这个接收方');

interface Route {
  destination: Destination;
  send: Sender;
}

async function createRoutes(db: Sql, { mail, webhooks }: OutboxSettings): Promise<Route[]> {
  const routes: Route[] = [];
  if (mail) routes.push({ destination: { channel: 'mail' }, send: await createMailSender(mail, db) });
  for (const [recipient, settings] of webhooks)
    routes.push({
      destination: { channel: 'webhook', recipient },
      send: await createWebhookSender(settings),
    });
  return routes;
}

/** Returns whether any message was due. */
async function sendNextMessages(db: Sql, { destination, send }: Route): Promise<boolean> {
  const messages = await claimMessages(db, destination, CONCURRENT_MESSAGES);
  await Promise.all(
    messages.map(async (message) => {
      const failure = await send(message);
      await (failure ? recordFailure(db, message, failure) : recordSuccess(db, message));
    }),
  );
  return messages.length > 0;
}

/** Resolves once the signal is aborted and the attempts that had begun have ended. */
export async function runOutbox({
  contextOf,
  signal,
  outbox = { webhooks: new Map() },
}: SchedulerOptions): Promise<void> {
  const { db } = contextOf();
  const routes = await createRoutes(db, outbox);
  /** A step that returns true has more to do, and runs again at once. */
  const every = (seconds: number, step: () => Promise<boolean | void>): Promise<void> =>
    repeat(
      signal,
      async () => {
        for (let hasMore = true; hasMore && !signal.aborted;) hasMore = (await step()) === true;
      },
      () => pause(seconds, signal),
    );
  await Promise.all([
    ...routes.map((route) => every(POLL_SECONDS, () => sendNextMessages(db, route))),
    every(POLL_SECONDS, () => mailNextNotices(contextOf())),
    every(POLL_SECONDS, () => failOtherDestinations(db, map(routes, 'destination'), NOT_CONFIGURED.text)),
    every(SWEEP_SECONDS, () => removeOldNotices(db)),
    every(SWEEP_SECONDS, () => removeOldMessages(db)),
  ]);
}
