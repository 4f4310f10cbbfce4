import { hash, randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';

/** One of the scrypt settings that OWASP recommends: 16 MiB a hash. Each hash names its own, so they can be raised. */
const SCRYPT_COST = { N: 2 ** 14, r: 8, p: 5 };
const KEY_BYTES = 32;

/** A token is long and random, so a fast hash is enough. */
export function hashToken(token: string): string {
  return hash('sha256', token, 'base64url');
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  const key = await deriveKey(password, salt, SCRYPT_COST);
  return ['scrypt', SCRYPT_COST.N, SCRYPT_COST.r, SCRYPT_COST.p, salt, key.toString('base64url')].join('$');
}

/** Takes as long with no hash as with one, so that timing does not tell which accounts exist. */
export async function verifyPassword(password: string, stored: string | undefined): Promise<boolean> {
  if (stored === undefined) return hashPassword(password).then(() => false);
  const [, N, r, p, salt, key] = stored.split('$');
  const derived = await deriveKey(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}

let lastDerivation: Promise<unknown> = Promise.resolve();

/** One at a time, which leaves Node's other pool threads free for files and name look-ups. */
function deriveKey(password: string, salt: string, cost: typeof SCRYPT_COST): Promise<Buffer> {
  const run = promisify<string, string, number, typeof SCRYPT_COST, Buffer>(scrypt);
  const key = lastDerivation.then(() => run(password.normalize('NFKC'), salt, KEY_BYTES, cost));
  lastDerivation = key.catch(() => undefined);
  return key;
}
