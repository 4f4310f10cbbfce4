import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import proxyAddr from 'proxy-addr';
import { GridplayError, getErrorMessage } from '../../core/index.ts';
import type { Config } from '../config.ts';

type IpAddress = ipaddr.IPv4 | ipaddr.IPv6;

/** Identifies the client of a request. Proxy headers are used only if `trustProxy` lists their sender. */
export class ClientIdentifier {
  readonly #isTrusted: (address: string, hop: number) => boolean;
  readonly #origins: readonly string[];

  constructor({ trustProxy, origins }: Config) {
    try {
      this.#isTrusted = proxyAddr.compile(trustProxy);
      this.#origins = origins.map((origin) => (origin === '*' ? origin : new URL(origin).origin));
    } catch (error) {
      throw new GridplayError('bad-settings', `Bad "trustProxy" or "origins": ${getErrorMessage(error)}`);
    }
  }

  /**
   * The key of per-address limits: the client's IPv4 address, or its IPv6 /64. `X-Forwarded-For` is read from the
   * right for as long as its writer is trusted. An entry that is no IP address counts as the proxy that wrote it.
   */
  getAddressKey({ headers, socket }: IncomingMessage): string {
    let address = parseIpAddress(socket.remoteAddress ?? '');
    if (address === undefined) return '';
    const entries = headers['x-forwarded-for']?.toString().split(',') ?? [];
    for (const entry of entries.reverse()) {
      if (!this.#isTrusted(address.toString(), 0)) break;
      const forwardedAddress = parseIpAddress(entry.trim());
      if (forwardedAddress === undefined) break;
      address = forwardedAddress;
    }
    return address.kind() === 'ipv4' ? address.toString() : address.toByteArray().slice(0, 8).join('.');
  }

  /** A non-browser client sends no `Origin`. A page must come from this server, or from one of `origins`. */
  isAllowedOrigin({ headers, socket }: IncomingMessage): boolean {
    const { origin } = headers;
    if (origin === undefined || this.isListedOrigin(origin)) return true;
    const forwarded = this.#isTrusted(socket.remoteAddress ?? '', 0)
      ? headers['x-forwarded-host']
      : undefined;
    return URL.canParse(origin) && new URL(origin).host === String(forwarded ?? headers.host).toLowerCase();
  }

  isListedOrigin(origin: string): boolean {
    return this.#origins.includes(origin) || this.#origins.includes('*');
  }
}

/** Parses `ip`, `ip:port`, `[ip]` or `[ip]:port`. An IPv4-mapped address becomes IPv4, and a zone is dropped. */
function parseIpAddress(text: string): IpAddress | undefined {
  // `isIP` is strict, where ipaddr.js takes any integer for an IPv4 address.
  const host = isIP(text) ? text : text.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
  return isIP(host) ? ipaddr.process(host.split('%')[0]) : undefined;
}
