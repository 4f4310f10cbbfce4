// Players who are authenticated by the app in which Gridplay is mounted.
import { createHash } from 'node:crypto';
import { toPrintable } from '../../core/index.ts';
import type { PlayerInfo } from '../../protocol/frames.ts';
import { isInvisibleName, isReservedName } from '../../protocol/names.ts';
import { refuse } from '../errors.ts';
import { hashToken } from './credentials.ts';

/** A user of the host app; `'guest'` for Gridplay's own guests and accounts; or nothing, to refuse. */
export type Identity = { readonly id: string | number; readonly name: string } | 'guest' | undefined | null;
export type Identify = () => Identity | Promise<Identity>;

/** An external player gets no token, since it would outlive their session in the host app. */
export const NO_TOKEN = '';

const NO_TOKEN_HASH = hashToken(NO_TOKEN);
const MAX_NAME_LENGTH = 40;

/** The id by which Gridplay knows a user of the host app. */
export function playerIdOf(externalId: string | number): string {
  return createHash('sha256').update(`gridplay player ${externalId}`).digest('hex').slice(0, 32);
}

export function isExternalPlayer({ tokenHash }: { tokenHash: string }): boolean {
  return tokenHash === NO_TOKEN_HASH;
}

/** Returns undefined for `'guest'`. */
export function toExternalPlayer(identity: Identity): PlayerInfo | undefined {
  if (identity === 'guest') return undefined;
  if (!identity) refuse('sign-in-needed', 'Sign in to this site first.');
  // A missing id must never become one player that everyone shares.
  const hasId = Number.isFinite(identity.id) || (typeof identity.id === 'string' && identity.id !== '');
  if (!hasId || typeof identity.name !== 'string') {
    throw new TypeError(
      `authenticate() must give an "id" and a "name", and gave types ${typeof identity.id} and ${typeof identity.name}.`,
    );
  }
  const cleanName = [...toPrintable(identity.name.trim())].slice(0, MAX_NAME_LENGTH).join('');
  const name = isInvisibleName(cleanName) || isReservedName(cleanName) ? 'Player' : cleanName;
  return { id: playerIdOf(identity.id), name, bot: false, registered: false };
}
