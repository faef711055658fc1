import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTranslator } from '../../../engine/schema/messages.ts';
import { policyWith } from '../../../engine/server/http/screen-route.ts';
import { hashReceipt, createNonce, buildReceipt } from '../../../plugins/complaints/server/receipts.ts';
import { streamAddress } from '../../../plugins/sunshine/stream-address.ts';

const seeded = { seed: 20_261_226, numRuns: 500 };

test.each([
  ['HTTP://LocalHost:8888/a b/index.m3u8?token=1', undefined],
  ['rtsp://localhost/a.m3u8', '请先转为 HLS'],
  ['localhost/a.m3u8', 'http://'],
  ['http://admin:secret@localhost/a.m3u8', '用户名和密码'],
  ['http://*.localhost/a.m3u8', '主机'],
  ['http://localhost;sandbox/a.m3u8', '主机'],
  ['http://localhost/a.flv?x=.m3u8', '.m3u8 结尾'],
])('the stream address %s: %s', (text, cause) => {
  const { problem } = streamAddress(text);
  expect(problem && createTranslator()(problem)).toEqual(cause && expect.stringContaining(cause));
});

test('an address that is taken adds exactly its own origin to a policy', () => {
  const host = fc.string({ unit: fc.constantFrom(..."ab1.-:;,*' %/_"), minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(host, (typed) => {
      const { value, problem } = streamAddress(`http://${typed}/live.m3u8`);
      fc.pre(!problem);
      const added = policyWith({ 'connect-src': [new URL(value).origin] }).replace(policyWith({}), '');
      expect(added).toMatch(/^;connect-src 'self' http:\/\/[a-z\d.-]+(:\d+)?$/);
    }),
    seeded,
  );
});

test('a policy keeps what a directive had, and takes nothing that is more than one source', () => {
  expect(policyWith({ 'img-src': ['http://localhost'] })).toContain(
    "img-src 'self' data: blob: http://localhost;",
  );
  expect(() => policyWith({ 'img-src': ['a; script-src *'] })).toThrow('not one source');
});

test('a receipt is the same only for the same form with the same nonce, however it is copied', () => {
  fc.assert(
    fc.property(fc.string(), (content) => {
      const nonce = createNonce();
      const receipt = buildReceipt(nonce, { content });
      expect(hashReceipt(receipt.toLowerCase().replaceAll('-', ' '))).toBe(
        hashReceipt(buildReceipt(nonce, { content })),
      );
      expect(buildReceipt(nonce, { content: `${content}.` })).not.toBe(receipt);
      expect(buildReceipt('weak', { content })).not.toBe(buildReceipt('weak', { content }));
    }),
    { ...seeded, numRuns: 50 },
  );
});
