/** Real servers on this machine's loopback address, for mail and webhooks to arrive at. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { afterAll, beforeAll } from 'vitest';

export const WEBHOOK_SECRET = `whsec_${Buffer.alloc(32, 'test').toString('base64')}`;

/** Records every call. `answer` may be replaced, to fail or to hold a call. */
export function useWebhookReceiver() {
  const receiver = { url: '', calls: [], answer: (response) => response.end() };
  const server = createServer(async (request, response) => {
    const call = { path: request.url, headers: request.headers, body: await text(request) };
    receiver.calls.push(call);
    receiver.answer(response, call);
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    receiver.url = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => void server.close().closeAllConnections());
  return receiver;
}

/** Records every mail with its envelope's recipients, and rejects the addresses that begin with "unknown". It has no TLS. */
export function useMailReceiver() {
  const receiver = { url: '', mails: [], passwords: [] };
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth({ username, password }, _, done) {
      receiver.passwords.push(password);
      done(null, { user: username });
    },
    onRcptTo: ({ address }, _, done) =>
      done(
        address.startsWith('unknown')
          ? Object.assign(new Error('No such user'), { responseCode: 550 })
          : null,
      ),
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      receiver.mails.push({ ...(await simpleParser(stream, { skipTextToHtml: true })), recipients });
      done();
    },
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    receiver.url = `smtp://127.0.0.1:${server.server.address().port}`;
  });
  afterAll(() => new Promise((closed) => server.close(closed)));
  return receiver;
}
