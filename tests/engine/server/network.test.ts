import { expect, test } from 'vitest';
import { networkOf } from '../../../engine/server/network.ts';

test.each([
  ['192.0.2.7', '192.0.2.7'],
  ['::ffff:192.0.2.7', '192.0.2.7'],
  ['::ffff:c000:207', '192.0.2.7'],
  ['2001:DB8:0:1:a:b:c:d', '2001:db8:0:1::'],
  ['2001:db8::1', '2001:db8::'],
  ['fe80::1%eth0', 'fe80::'],
  ['local', 'local'],
])('%s counts as %s', (address, network) => expect(networkOf(address)).toBe(network));
