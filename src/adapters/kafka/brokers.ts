import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { unescape as decodePercent } from 'node:querystring';
import type { ConnectionOptions } from 'node:tls';
import type { BaseOptions, SASLOptions } from '@platformatic/kafka';
import { getErrorMessage } from '../../core/index.ts';
import { createSettingsError } from './errors.ts';

export type BrokerOptions = Pick<BaseOptions, 'bootstrapBrokers' | 'tls' | 'sasl'>;

const MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const;
const TLS_PARAMETERS = ['ca', 'cert', 'key', 'passphrase'] as const;
const PARAMETERS: readonly string[] = ['mechanism', ...TLS_PARAMETERS];
const ENCODING_HINT = 'Percent-encode special characters in a user name or password.';

/**
 * A broker is `host:port` or `kafka[s]://user:password@host:port?parameter=…`. The first broker's settings apply to
 * all. Errors name a broker by its position: any part of a malformed URL can be part of a password.
 */
export function parseBrokers(brokers: readonly string[]): BrokerOptions {
  const urls = brokers.map((broker, index) => parseBrokerUrl(broker, index + 1));
  const [first] = urls;
  const conflictIndex = urls.findIndex((url) => hasConflictingSettings(url, first));
  if (conflictIndex !== -1)
    throw createSettingsError(
      `Kafka broker ${conflictIndex + 1} has TLS or SASL settings that broker 1 lacks. Put them in broker 1, whose settings apply to all. ${ENCODING_HINT}`,
    );
  const usesTls = first.protocol === 'kafkas:';
  const tlsParameter = TLS_PARAMETERS.find((name) => first.searchParams.has(name));
  if (tlsParameter && !usesTls)
    throw createSettingsError(`The Kafka parameter "${tlsParameter}" needs TLS: use kafkas://host:port.`);
  return {
    bootstrapBrokers: urls.map(({ host }) => host),
    tls: usesTls ? loadTlsOptions(first.searchParams) : undefined,
    sasl: parseSaslOptions(first),
  };
}

function parseBrokerUrl(broker: string, position: number): URL {
  const url = URL.parse(broker.includes('://') ? broker : `kafka://${broker}`);
  if (!url?.hostname || !url.port || !/^kafkas?:$/.test(url.protocol) || url.pathname.length > 1 || url.hash)
    throw createSettingsError(
      `Kafka broker ${position} is not host:port or kafkas://host:port. ${ENCODING_HINT}`,
    );
  for (const name of url.searchParams.keys()) {
    if (!PARAMETERS.includes(name))
      throw createSettingsError(
        `Kafka broker ${position} has an unknown parameter. The parameters are: ${PARAMETERS.join(', ')}.`,
      );
    if (url.searchParams.getAll(name).length > 1 || !url.searchParams.get(name))
      throw createSettingsError(
        `Kafka broker ${position} needs exactly one value for the parameter "${name}".`,
      );
  }
  return url;
}

function hasConflictingSettings(url: URL, first: URL): boolean {
  return (
    (url.protocol === 'kafkas:' && first.protocol !== 'kafkas:') ||
    (['username', 'password'] as const).some((part) => url[part] && url[part] !== first[part]) ||
    [...url.searchParams].some(([name, value]) => !first.searchParams.has(name, value))
  );
}

function parseSaslOptions({ username, password, searchParams }: URL): SASLOptions | undefined {
  const mechanismName = searchParams.get('mechanism')?.toUpperCase();
  if (!mechanismName && !username && !password) return undefined;
  const mechanism = MECHANISMS.find((name) => name === (mechanismName ?? 'PLAIN'));
  if (!mechanism)
    throw createSettingsError(
      `The Kafka parameter "mechanism" must be one of: ${MECHANISMS.join(', ').toLowerCase()}.`,
    );
  if (!username || !password)
    throw createSettingsError(
      'Kafka SASL needs a user name and a password: kafkas://user:password@host:port.',
    );
  return { mechanism, username: decodePercent(username), password: decodePercent(password) };
}

interface PemFile {
  /** Names the parameter and the path, for error messages. */
  readonly label: string;
  readonly text: string;
}

const PEM_CERTIFICATE = /-----BEGIN (TRUSTED )?CERTIFICATE-----[^-]*(-----END [A-Z ]+-----)?/g;

/** Reads and validates the files now. Node ignores a malformed `ca`, and would reject a bad `key` only on connect. */
function loadTlsOptions(parameters: URLSearchParams): ConnectionOptions {
  const [ca, cert, key] = ['ca', 'cert', 'key'].map((name) => readPemFile(name, parameters.get(name)));
  const passphrase = parameters.get('passphrase') ?? undefined;
  if (ca) parseCertificates(ca);
  if (cert && key) {
    if (!parseCertificates(cert)[0].checkPrivateKey(parsePrivateKey(key, passphrase)))
      throw createSettingsError(`${key.label} does not match the first certificate in "cert".`);
  } else if (cert || key || passphrase) {
    throw createSettingsError('A Kafka client certificate needs both of the parameters "cert" and "key".');
  }
  return { ca: ca?.text, cert: cert?.text, key: key?.text, passphrase };
}

function readPemFile(parameter: string, path: string | null): PemFile | undefined {
  if (path === null) return undefined;
  // The errors below quote `path`, which must therefore not be a private key.
  if (path.includes('-----BEGIN'))
    throw createSettingsError(`The Kafka parameter "${parameter}" takes a file path, not PEM text.`);
  const label = `The Kafka "${parameter}" file ${path}`;
  try {
    return { label, text: readFileSync(path, 'utf8') };
  } catch (error) {
    throw createSettingsError(`${label} cannot be read: ${getErrorMessage(error)}`);
  }
}

function parseCertificates({ label, text }: PemFile): X509Certificate[] {
  const blocks = text.match(PEM_CERTIFICATE);
  if (!blocks) throw createSettingsError(`${label} contains no PEM certificate.`);
  try {
    return blocks.map((block) => new X509Certificate(block));
  } catch (error) {
    throw createSettingsError(`${label} contains a malformed certificate: ${getErrorMessage(error)}`);
  }
}

function parsePrivateKey({ label, text }: PemFile, passphrase: string | undefined): KeyObject {
  try {
    return createPrivateKey({ key: text, passphrase });
  } catch {
    throw createSettingsError(
      text.includes('ENCRYPTED')
        ? `${label} is encrypted, and the parameter "passphrase" is missing or incorrect.`
        : `${label} contains no valid PEM private key.`,
    );
  }
}
