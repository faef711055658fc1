/** PostgreSQL's cancel request. It comes on a socket of its own, so it works when every connection is taken. */
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { noop } from 'lodash-es';
import type pg from 'pg';

const CANCEL_REQUEST = 80_877_102;
const TRIES = 3;
const TRY_MS = 1000;

type Backend = pg.Client & { processID: number; secretKey: number };

/** Whether the server has hung up, which it does once it has told the backend. */
async function request({ host, port, processID, secretKey }: Backend): Promise<boolean> {
  const message = Buffer.alloc(16);
  [16, CANCEL_REQUEST, processID, secretKey].forEach((word, index) => message.writeInt32BE(word, index * 4));
  const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  socket.on('error', noop).resume().write(message);
  try {
    await once(socket, 'end', { signal: AbortSignal.timeout(TRY_MS * TRIES) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** A request that overtakes its statement is ignored, hence the tries. If they fail, the connection is given up. */
export async function cancel(client: pg.PoolClient, running: Promise<unknown>): Promise<void> {
  const backend = client as unknown as Backend;
  const ended = running.catch(noop).then(() => true);
  for (let tries = 0; tries < TRIES && (await request(backend)); tries++)
    if (await Promise.race([ended, sleep(TRY_MS, false, { ref: false })])) return;
  await backend.end();
}
