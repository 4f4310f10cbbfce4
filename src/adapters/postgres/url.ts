import { unescape as percentDecode } from 'node:querystring';
import { GridplayError } from '../../core/index.ts';
import { quoteValue } from '../../core/json.ts';

export interface Endpoint {
  /** A host name, an IP address, or the directory of a Unix socket. */
  readonly host: string;
  readonly port: number;
}

export interface ConnectionSettings {
  readonly endpoints: readonly Endpoint[];
  readonly sslMode: (typeof SSL_MODES)[number];
  readonly channelBinding: 'disable' | 'prefer' | 'require';
  readonly requiresWritable: boolean;
  /** For each endpoint. 0 is no timeout. */
  readonly connectTimeoutMs: number;
  readonly parameters: Parameters;
}

type Parameters = Partial<Record<keyof typeof ENVIRONMENT_VARIABLES, string>>;

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
const DEFAULT_PORT = '5432';
const DEFAULT_CONNECT_TIMEOUT_SECONDS = '5';

/** Each supported parameter, with the environment variable that supplies its default. */
const ENVIRONMENT_VARIABLES = {
  host: 'PGHOST',
  port: 'PGPORT',
  user: 'PGUSER',
  password: 'PGPASSWORD',
  dbname: 'PGDATABASE',
  options: 'PGOPTIONS',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  target_session_attrs: 'PGTARGETSESSIONATTRS',
  channel_binding: 'PGCHANNELBINDING',
  gssencmode: 'PGGSSENCMODE',
  sslmode: 'PGSSLMODE',
  sslnegotiation: 'PGSSLNEGOTIATION',
  sslrootcert: 'PGSSLROOTCERT',
  sslcrl: 'PGSSLCRL',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslpassword: undefined,
  ssl: undefined,
};

/** Accepted without effect: Gridplay sets these itself, or they cannot change which server is writable. */
const IGNORED_PARAMETERS =
  /^((fallback_)?application_name|client_encoding|keepalives(_idle|_interval|_count)?|tcp_user_timeout|load_balance_hosts|uselibpqcompat)$/;

/** The `sslmode` for each value of node-postgres's `ssl` parameter. */
const SSL_FLAG_MODES = new Map([
  ['true', 'verify-full'],
  ['1', 'verify-full'],
  ['false', 'disable'],
  ['0', 'disable'],
  ['no-verify', 'require'],
]);

const URL_PATTERN =
  /^postgres(?:ql)?:\/\/(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?(?<hosts>[^/?]*)(?:\/(?<dbname>[^?]*))?(?:\?(?<query>.*))?$/s;

/** Parses a libpq connection URI. `URL` cannot, because the authority may list several hosts. */
export function parseConnectionUrl(url: string): ConnectionSettings {
  const { user, password, hosts, dbname, query } =
    URL_PATTERN.exec(url)?.groups ?? rejectUrl('expected postgres://user:password@host:port/database');
  const queryParameters = Object.fromEntries(new URLSearchParams(query));
  const pathParameters: Parameters = { user, password, dbname, ...splitHosts(hosts) };
  const parameters: Parameters = {};
  for (const [name, variable] of Object.entries(ENVIRONMENT_VARIABLES)) {
    const key = name as keyof Parameters;
    parameters[key] =
      queryParameters[key] ||
      percentDecode(pathParameters[key] ?? '') ||
      (variable && process.env[variable]) ||
      undefined;
  }
  const endpoints = parseEndpoints(parameters);
  for (const name of Object.keys(queryParameters)) {
    if (!Object.hasOwn(ENVIRONMENT_VARIABLES, name) && !IGNORED_PARAMETERS.test(name))
      rejectUrl(`the parameter ${quoteValue(name)} is not supported`);
  }
  const { channel_binding = 'disable', target_session_attrs = 'any', gssencmode = 'disable' } = parameters;
  parseChoice('gssencmode', gssencmode, ['disable', 'prefer']);
  return {
    endpoints,
    sslMode: parseSslMode(parameters, Boolean(queryParameters.sslmode)),
    channelBinding: parseChoice('channel_binding', channel_binding, ['disable', 'prefer', 'require']),
    requiresWritable:
      parseChoice('target_session_attrs', target_session_attrs, ['any', 'read-write', 'primary']) !== 'any',
    connectTimeoutMs: parseConnectTimeoutMs(parameters),
    parameters,
  };
}

/** Converts `a:1,[::1]:2` to the equivalent `host=a,::1` and `port=1,2`. */
function splitHosts(hosts: string): Parameters {
  const matches = hosts.split(',').map((entry) => /^(?:\[(.*)\]|([^:]*))(?::(.*))?$/s.exec(entry) ?? []);
  const ports = matches.map((match) => match[3]);
  return {
    host: matches.map((match) => match[1] ?? match[2]).join(),
    port: ports.some(Boolean) ? ports.join() : undefined,
  };
}

function parseEndpoints({ host = '', port = '' }: Parameters): Endpoint[] {
  const hosts = host.split(',');
  const ports = port.split(',').map((text) => text || DEFAULT_PORT);
  // The value is not quoted: after an unescaped delimiter it is a part of the password.
  if (ports.some((text) => !/^\d+$/.test(text) || Number(text) < 1 || Number(text) > 65_535))
    rejectUrl(
      'a port must be a number from 1 to 65535, and "/" or "?" in a password must be percent-encoded',
    );
  if (ports.length !== 1 && ports.length !== hosts.length)
    rejectUrl(`${ports.length} ports do not match ${hosts.length} hosts`);
  return hosts.map((name, index) => ({ host: name || 'localhost', port: Number(ports[index] ?? ports[0]) }));
}

function parseSslMode(
  { sslmode, ssl, sslrootcert, sslnegotiation = 'postgres' }: Parameters,
  isModeInUrl: boolean,
): ConnectionSettings['sslMode'] {
  const flagMode = ssl && SSL_FLAG_MODES.get(parseChoice('ssl', ssl, [...SSL_FLAG_MODES.keys()]));
  const defaultMode = sslrootcert === 'system' ? 'verify-full' : 'prefer';
  const text = (isModeInUrl ? sslmode : (flagMode ?? sslmode)) ?? defaultMode;
  const mode = parseChoice('sslmode', text === 'no-verify' ? 'require' : text, SSL_MODES);
  if (sslrootcert === 'system' && mode !== 'verify-full')
    rejectUrl(`sslrootcert=system requires sslmode=verify-full, not ${mode}`);
  const isDirect = parseChoice('sslnegotiation', sslnegotiation, ['postgres', 'direct']) === 'direct';
  if (isDirect && SSL_MODES.indexOf(mode) < SSL_MODES.indexOf('require'))
    rejectUrl(`sslnegotiation=direct requires sslmode=require or stronger, not ${mode}`);
  return mode;
}

function parseConnectTimeoutMs({ connect_timeout = DEFAULT_CONNECT_TIMEOUT_SECONDS }: Parameters): number {
  if (!/^-?\d{1,6}$/.test(connect_timeout))
    rejectUrl(`connect_timeout must be a number of seconds, not ${quoteValue(connect_timeout)}`);
  return Math.max(0, Number(connect_timeout)) * 1000;
}

function parseChoice<const Choice extends string>(
  name: string,
  value: string,
  choices: readonly Choice[],
): Choice {
  return (
    choices.find((choice) => choice === value) ??
    rejectUrl(`${name}=${quoteValue(value)} is not supported. Use one of ${choices.join(', ')}`)
  );
}

function rejectUrl(reason: string): never {
  throw new GridplayError('bad-settings', `Invalid PostgreSQL URL: ${reason}.`);
}
