import ipaddr from 'ipaddr.js';

/**
 * What limits count as one client. That is an IPv4 address, or an IPv6 address's /64 network, since one subscriber gets
 * a whole one. Any other text, as a proxy may send, stays as it is.
 */
export function networkOf(address: string): string {
  if (!ipaddr.IPv6.isValid(address)) return address;
  const parsed = ipaddr.IPv6.parse(address);
  if (parsed.isIPv4MappedAddress()) return parsed.toIPv4Address().toString();
  return new ipaddr.IPv6([...parsed.parts.slice(0, 4), 0, 0, 0, 0]).toRFC5952String();
}
