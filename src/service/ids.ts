import { randomFillSync } from 'node:crypto';

const pool = Buffer.alloc(4096);
let usedByteCount = pool.length;

/** Cryptographically random, and safe in a URL, a file name and a command line. */
export function createRandomId(bytes: number): string {
  if (usedByteCount + bytes > pool.length) {
    randomFillSync(pool);
    usedByteCount = 0;
  }
  usedByteCount += bytes;
  return pool.toString('hex', usedByteCount - bytes, usedByteCount);
}

/** Ids created in one minute share a prefix, so that inserting them changes few pages of a large index. */
export function createDatedId(date: number, randomBytes: number): string {
  return (Math.floor(date / 60_000) & 0xffff).toString(16).padStart(4, '0') + createRandomId(randomBytes);
}
