import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClientIdentifier } from '../../dist/server/http/client-identifier.js';
import { openSocket } from '../server/support.ts';
import { race } from '../support/games.ts';
import { startServer } from '../support/server.ts';

const callers = new ClientIdentifier({ trustProxy: ['loopback', '10.0.0.0/8', 'fd00::/8'], origins: [] });
const getLimitKey = (header, remoteAddress = '127.0.0.1') =>
  callers.getAddressKey({ headers: { 'x-forwarded-for': header }, socket: { remoteAddress } });

test.each([
  '192.0.2.1:4711',
  '[192.0.2.1]:4711',
  '::ffff:192.0.2.1',
  '::FFFF:c000:201',
  '::ffff:192.0.2.1:4711',
  '[::ffff:192.0.2.1]:4711',
  '198.51.100.7, 192.0.2.1:4711',
  'junk,\t192.0.2.1 ',
  '198.51.100.7, 192.0.2.1:4711, 10.0.0.2:80, [fd00::2]:443, [::ffff:10.0.0.3]',
])('X-Forwarded-For %j counts as 192.0.2.1', (header) => {
  expect([getLimitKey(header), getLimitKey(header, '::ffff:127.0.0.1')]).toEqual(['192.0.2.1', '192.0.2.1']);
});

test.each(['[2001:db8::2]', '[2001:DB8:0::3]:4711', '2001:db8::4%en-0', '2001:db8:0:0:1:2:3:4:4711'])(
  'X-Forwarded-For %j counts as its /64',
  (header) => {
    expect(getLimitKey(header)).toBe(getLimitKey('2001:db8::1'));
    expect(getLimitKey(header)).not.toBe(getLimitKey('2001:db8:0:1::1'));
  },
);

test.each(['', 'unknown', '_hidden:4711', '4711', '0x7f.1', '192.0.2.256', '192.0.2.1:http', '[::1'])(
  'the invalid entry %j counts as the proxy that wrote it, and hides the entries before it',
  (entry) => {
    expect(getLimitKey(`198.51.100.7, ${entry}`)).toBe('127.0.0.1');
    expect(getLimitKey(`198.51.100.7, ${entry}, 10.0.0.2:80`)).toBe('10.0.0.2');
  },
);

test('text that a client prepends never changes its key, and no address makes the parser throw', async () => {
  const text = fc.oneof(fc.string(), fc.ipV4Extended(), fc.ipV6());
  await fc.assert(
    fc.property(text, fc.nat(65_535), (entry, port) => {
      expect(getLimitKey(`${entry}, 192.0.2.1:${port}, 10.0.0.2:${port}`)).toBe('192.0.2.1');
      expect(getLimitKey(entry, '192.0.2.1')).toBe('192.0.2.1');
      expect(getLimitKey(entry)).toMatch(/^[\d.]+$/);
    }),
    { numRuns: 1000 },
  );
});

test('a new source port gets no new socket limit or HTTP limit', async () => {
  const limits = { connectionsPerAddress: 1, httpRequestsPerSecond: 0.05 };
  const { url } = await startServer({ games: [race], trustProxy: ['loopback'], limits });
  const forwardFor = (address) => ({ headers: { 'x-forwarded-for': address } });
  await openSocket(url, forwardFor('192.0.2.1:1001'));
  await expect(openSocket(url, forwardFor('192.0.2.1:1002'))).rejects.toThrow('429');
  const statuses = [];
  for (const address of ['192.0.2.1:1003', '192.0.2.1:1004', '192.0.2.2:1004']) {
    statuses.push((await fetch(`${url}/api/games`, forwardFor(address))).status);
  }
  expect(statuses).toEqual([200, 429, 200]);
});
