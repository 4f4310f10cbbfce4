import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ConnectionOptions, getCACertificates } from 'node:tls';
import pg from 'pg';
import { getErrorMessage } from '../../core/index.ts';
import { type ConnectionSettings, type Endpoint, parseConnectionUrl } from './url.ts';

/** The errors with which pg_hba.conf and PgBouncer reject a connection for using TLS, or for not using it. */
const TRANSPORT_REJECTION_CODES = ['28000', '08P01'];

/** Opens connections to the writable server among the hosts of a URL. The pools of one node share an instance. */
export class Connector {
  /** Incremented on a failover. A connection from an earlier generation may be to a demoted server. */
  generation = 0;
  readonly #settings: ConnectionSettings;
  readonly #allowsReadOnly: boolean;
  #lastEndpoint: Endpoint | undefined;

  /** With `allowReadOnly`, a read-only server is used if none is writable and `target_session_attrs` is `any`. */
  constructor(url: string, { allowReadOnly = false } = {}) {
    this.#settings = parseConnectionUrl(url);
    this.#allowsReadOnly = allowReadOnly && !this.#settings.requiresWritable;
  }

  /** Tries the last working endpoint first, then the others in order. The error lists the cause for each. */
  async connect(config: pg.ClientConfig): Promise<pg.Client> {
    const { endpoints } = this.#settings;
    const failures: string[] = [];
    let readOnlyEndpoint: Endpoint | undefined;
    for (const endpoint of new Set([this.#lastEndpoint ?? endpoints[0], ...endpoints])) {
      let client: pg.Client | undefined;
      try {
        client = await this.#negotiateTransport(endpoint, config);
        if ((await this.queryValue(client, 'show transaction_read_only')) === 'off') {
          if (this.#lastEndpoint && this.#lastEndpoint !== endpoint) this.generation++;
          this.#lastEndpoint = endpoint;
          return client;
        }
        readOnlyEndpoint ??= endpoint;
        throw new Error('the server is read-only (a standby, or default_transaction_read_only is on)');
      } catch (error) {
        void client?.end();
        failures.push(`${endpoint.host}:${endpoint.port}: ${describeError(error)}`);
      }
    }
    if (readOnlyEndpoint && this.#allowsReadOnly) return this.#negotiateTransport(readOnlyEndpoint, config);
    throw new Error(failures.join('; '));
  }

  /** Runs a set-up query under `connect_timeout`: a pooler accepts a client before it has a server connection. */
  async queryValue(client: pg.Client, text: string): Promise<unknown> {
    const query = { text, rowMode: 'array' as const, query_timeout: this.#settings.connectTimeoutMs };
    return (await client.query(query)).rows[0][0];
  }

  /** `prefer` and `allow` retry with the other transport if the server rejects the first. */
  async #negotiateTransport(endpoint: Endpoint, config: pg.ClientConfig): Promise<pg.Client> {
    const { channelBinding } = this.#settings;
    const sslMode = endpoint.host.startsWith('/') ? 'disable' : this.#settings.sslMode;
    const transports = { disable: [false], allow: [false, true], prefer: [true, false] }[sslMode as string];
    const failures = new Set<string>();
    for (const usesTls of transports ?? [true]) {
      const client = this.#createClient(endpoint, usesTls, config);
      let isReachable = false;
      client.connection.once('connect', () => {
        isReachable = true;
      });
      try {
        await (channelBinding === 'require' ? connectWithChannelBinding(client, usesTls) : client.connect());
        return client;
      } catch (error) {
        void client.end();
        const message = describeError(error);
        if (!transports) throw new Error(`${message} (sslmode=${sslMode})`);
        if (message !== 'The server does not support SSL connections') failures.add(message);
        const isTransportRejected =
          error instanceof pg.DatabaseError
            ? TRANSPORT_REJECTION_CODES.includes(error.code ?? '')
            : isReachable && message !== 'timeout expired';
        if (!isTransportRejected) break;
      }
    }
    throw new Error([...failures].join(', then '));
  }

  #createClient(endpoint: Endpoint, usesTls: boolean, config: pg.ClientConfig): pg.Client {
    const { parameters, connectTimeoutMs, channelBinding } = this.#settings;
    const client = new pg.Client({
      ...config,
      ...endpoint,
      user: parameters.user,
      password: parameters.password,
      database: parameters.dbname,
      options: parameters.options,
      ssl: usesTls && loadTlsOptions(this.#settings),
      sslnegotiation: usesTls && parameters.sslnegotiation === 'direct' ? 'direct' : 'postgres',
      enableChannelBinding: usesTls && channelBinding !== 'disable',
      keepAlive: true,
      connectionTimeoutMillis: connectTimeoutMs,
    });
    // A connection error also rejects the query in progress. Without a listener it would end the process.
    return client.on('error', () => undefined);
  }
}

/** Node reports a refused connection to a host with several addresses as an error with a code and no message. */
export function describeError(error: unknown): string {
  return getErrorMessage(error) || String((error as NodeJS.ErrnoException).code);
}

/** The names of libpq's default files in `~/.postgresql`. */
const DEFAULT_FILES = {
  sslrootcert: 'root.crt',
  sslcrl: 'root.crl',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
};

/** Applies libpq's `sslmode` rules. Call it for each connection, so that renewed certificates are used. */
function loadTlsOptions({ sslMode, parameters }: ConnectionSettings): ConnectionOptions {
  const readFile = (name: keyof typeof DEFAULT_FILES): Buffer | undefined => {
    const path = parameters[name] ?? join(homedir(), '.postgresql', DEFAULT_FILES[name]);
    try {
      return parameters[name] || existsSync(path) ? readFileSync(path) : undefined;
    } catch (cause) {
      throw new Error(`cannot read ${name}: ${getErrorMessage(cause)}`, { cause });
    }
  };
  const ca =
    parameters.sslrootcert === 'system'
      ? [...getCACertificates('default'), ...getCACertificates('system')]
      : readFile('sslrootcert');
  return {
    ca,
    crl: readFile('sslcrl'),
    cert: readFile('sslcert'),
    key: readFile('sslkey'),
    passphrase: parameters.sslpassword,
    rejectUnauthorized: ca !== undefined || sslMode.startsWith('verify-'),
    // Anyone can get a certificate from a public CA, so verify-ca without sslrootcert checks the host name too.
    ...(ca !== undefined && sslMode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
}

/** Connects with `channel_binding=require`. node-postgres offers channel binding, but does not enforce it. */
async function connectWithChannelBinding(client: pg.Client, usesTls: boolean): Promise<void> {
  const error = new Error('channel_binding=require, but the server did not use SCRAM-SHA-256-PLUS over TLS');
  const { connection } = client;
  // These listeners run before the client's own, so the password is never sent.
  const abort = (): void => void connection.stream.destroy(error);
  let isBound = false;
  connection.on('authenticationCleartextPassword', abort).on('authenticationMD5Password', abort);
  connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    if (!usesTls || !mechanisms.includes('SCRAM-SHA-256-PLUS')) abort();
  });
  connection.on('authenticationSASLFinal', () => {
    isBound = true;
  });
  await client.connect();
  if (!isBound) throw error;
}
