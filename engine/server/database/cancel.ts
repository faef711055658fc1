/** PostgreSQL's cancel request. It uses a separate socket, so it works even when the pool is exhausted. */
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { noop } from 'lodash-es';
import type pg from 'pg';

const CANCEL_REQUEST = 80_877_102;
const MAX_ATTEMPTS = 3;
const ATTEMPT_MS = 1000;

type Backend = pg.Client & { processID: number; secretKey: number };

/** Returns whether the server closed the socket, which it does once it has signalled the backend. */
async function sendCancelRequest({ host, port, processID, secretKey }: Backend): Promise<boolean> {
  const message = Buffer.alloc(16);
  [16, CANCEL_REQUEST, processID, secretKey].forEach((word, index) => message.writeInt32BE(word, index * 4));
  const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  socket.on('error', noop).resume().write(message);
  try {
    await once(socket, 'end', { signal: AbortSignal.timeout(ATTEMPT_MS * MAX_ATTEMPTS) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/**
 * PostgreSQL ignores a cancel request that arrives before its statement, so it is retried. If that fails, the
 * connection is closed.
 */
export async function cancelStatement(client: pg.PoolClient, running: Promise<unknown>): Promise<void> {
  const backend = client as unknown as Backend;
  const ended = running.catch(noop).then(() => true);
  for (let attempts = 0; attempts < MAX_ATTEMPTS && (await sendCancelRequest(backend)); attempts++)
    if (await Promise.race([ended, sleep(ATTEMPT_MS, false, { ref: false })])) return;
  await backend.end();
}
