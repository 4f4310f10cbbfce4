import { quoteValue } from '../../core/json.ts';
import type { PlayerInfo, Welcome } from '../../protocol/frames.ts';
import { DELETED_PLAYER_NAME } from '../../protocol/names.ts';
import type { Params } from '../../protocol/requests.ts';
import type { NoticeBus } from '../cluster/notice-bus.ts';
import { refuse, refuseBanned } from '../errors.ts';
import type { GroupCommitter } from '../group-committer.ts';
import { createDatedId, createRandomId } from '../ids.ts';
import type { Limits } from '../limits.ts';
import { getHourlyRate, type RateLimiter } from '../ports/rate-limiter.ts';
import type { Account, PlayerChanges, PlayerStore, Store } from '../ports/store.ts';
import type { Time } from '../ports/time-source.ts';
import { hashPassword, hashToken, verifyPassword } from './credentials.ts';
import { type Identify, NO_TOKEN, toExternalPlayer } from './external-auth.ts';
import type { Presence } from './presence.ts';

interface Dependencies {
  readonly store: PlayerStore & Pick<Store, 'listBans' | 'listOpenTables'>;
  readonly committer: GroupCommitter;
  readonly rateLimiter: RateLimiter;
  readonly notices: NoticeBus;
  readonly time: Time;
  readonly limits: Limits;
}

type Caller = Pick<Presence, 'address' | 'player' | 'tokenHash'>;

const PLAYER_ID_BYTES = 8;
const TOKEN_BYTES = 16;
/** A name's limit on wrong passwords from all addresses is this multiple of its limit from one, so one cannot lock it. */
const NAME_LIMIT_FACTOR = 10;

/** Authentication, guests, accounts and their tokens. */
export class AccountService {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Resolves to the player of a `hello`: the host app's user, the owner of its token, or a new guest. */
  async authenticate(
    address: string,
    { token, name, bot = false }: Params<'hello'>,
    identify: Identify | undefined,
  ): Promise<{ welcome: Welcome; isNew: boolean }> {
    const externalPlayer = identify && toExternalPlayer(await identify());
    if (externalPlayer) {
      await this.#saveExternalPlayer(externalPlayer);
      return { welcome: { player: externalPlayer, token: NO_TOKEN }, isNew: false };
    }
    if (token === undefined) return { welcome: await this.#createGuest(address, name, bot), isNew: true };
    const player = await this.#dependencies.store.findPlayerByToken(hashToken(token));
    if (!player) refuse('bad-token', 'This token is unknown, or has been signed out.');
    return { welcome: { player, token }, isNew: false };
  }

  async signIn(address: string, name: string, password: string): Promise<Welcome> {
    const { store } = this.#dependencies;
    const nameKey = getNameKey(name);
    const { player, passwordHash } = await this.#checkPassword(address, nameKey, password, { nameKey });
    await this.#requireNotBanned(player);
    const token = createRandomId(TOKEN_BYTES);
    await store.addToken(player.id, hashToken(token));
    // A password change during the hashing revoked the other tokens before this one existed.
    if ((await store.findAccount(player))?.passwordHash !== passwordHash) {
      await store.removeToken(hashToken(token));
      refuse('bad-password', 'The password has just been changed.');
    }
    return { player, token };
  }

  async register({ address, player }: Caller, name: string, password: string): Promise<PlayerInfo> {
    await this.#applySignInLimit(address);
    const passwordHash = await hashPassword(password);
    const account = await this.#dependencies.store.findAccount(player);
    if (account?.passwordHash) refuse('already-registered', 'This player already has a password.');
    await this.#updatePlayer(player, { name, nameKey: getNameKey(name), passwordHash });
    return this.#publishPlayer({ ...player, name, registered: true });
  }

  async rename(player: PlayerInfo, name: string): Promise<PlayerInfo> {
    await this.#updatePlayer(player, player.registered ? { name, nameKey: getNameKey(name) } : { name });
    return this.#publishPlayer({ ...player, name });
  }

  /** It also revokes every token but the caller's. */
  async changePassword(caller: Caller, currentPassword: string, newPassword: string): Promise<void> {
    const { player, tokenHash } = caller;
    if (!player.registered) refuse('not-registered', 'A guest has no password.');
    await this.#reauthenticate(caller, currentPassword);
    await this.#updatePlayer(player, { passwordHash: await hashPassword(newPassword) });
    await this.#dependencies.store.removeTokens(player.id, tokenHash);
  }

  /** Revokes one token, or all of the player's. */
  revokeTokens(player: string, tokenHash: string | undefined): Promise<void> {
    const { store } = this.#dependencies;
    return tokenHash === undefined ? store.removeTokens(player) : store.removeToken(tokenHash);
  }

  async deleteAccount(
    caller: Caller,
    password: string | undefined,
    resign: (table: string) => Promise<void>,
  ): Promise<void> {
    const { store } = this.#dependencies;
    const { player } = caller;
    await this.#reauthenticate(caller, password ?? '');
    for (const { id } of await store.listOpenTables(player.id)) await resign(id);
    await store.deletePlayer(player.id);
    this.#publishPlayer({ ...player, name: DELETED_PLAYER_NAME, registered: false });
  }

  /** Closes a player's connections on every node: those with the token hash `only`, or all but those with `except`. */
  closeSessions(player: string, filter: { only?: string; except?: string }): void {
    this.#dependencies.notices.publish({ type: 'signed-out', player, ...filter });
  }

  async #createGuest(address: string, name: string | undefined, bot: boolean): Promise<Welcome> {
    const { committer, rateLimiter, limits, time } = this.#dependencies;
    if (!(await rateLimiter.take(`guest ${address}`, getHourlyRate(limits.guestsPerAddressPerHour)))) {
      refuse('rate-limited', 'Too many new players have come from this address. Try again later.');
    }
    committer.requireHealthy();
    const id = createDatedId(time.date(), PLAYER_ID_BYTES);
    const token = createRandomId(TOKEN_BYTES);
    const player = { id, name: name ?? `Guest ${id.slice(-4).toUpperCase()}`, bot, registered: false };
    committer.addGuest({ id, name: player.name, bot, tokenHash: hashToken(token) });
    await committer.waitForCommit();
    return { player, token };
  }

  async #saveExternalPlayer(player: PlayerInfo): Promise<void> {
    const { store, time } = this.#dependencies;
    await this.#requireNotBanned(player);
    const stored = (await store.findAccount({ id: player.id }))?.player;
    if (stored?.name === player.name) return;
    await store.savePlayer(player, time.date());
    if (stored) this.#publishPlayer(player);
  }

  /** A registered player gives their password again before a change that cannot be undone. */
  async #reauthenticate({ address, player }: Caller, password: string): Promise<void> {
    if (player.registered) await this.#checkPassword(address, getNameKey(player.name), password, player);
  }

  async #checkPassword(
    address: string,
    nameKey: string,
    password: string,
    by: Parameters<PlayerStore['findAccount']>[0],
  ): Promise<Account> {
    const { store, rateLimiter, limits } = this.#dependencies;
    const limit = limits.signInsPerNamePerHour;
    const takeAttempts = async (count: number): Promise<boolean> =>
      (await rateLimiter.take(`name ${address} ${nameKey}`, getHourlyRate(limit), count)) &&
      (await rateLimiter.take(`name ${nameKey}`, getHourlyRate(limit * NAME_LIMIT_FACTOR), count));
    await this.#applySignInLimit(address);
    if (!(await takeAttempts(1)))
      refuse('rate-limited', 'Too many wrong passwords were tried for this name. Try again later.');
    const account = await store.findAccount(by);
    const isCorrect = await verifyPassword(password, account?.passwordHash);
    if (!account || !isCorrect) refuse('bad-password', 'The name or the password is wrong.');
    // Only wrong passwords count.
    await takeAttempts(-1);
    return account;
  }

  async #applySignInLimit(address: string): Promise<void> {
    const { rateLimiter, limits } = this.#dependencies;
    if (await rateLimiter.take(`sign-in ${address}`, getHourlyRate(limits.signInsPerAddressPerHour))) return;
    refuse('rate-limited', 'Too many sign-ins have come from this address. Try again later.');
  }

  async #requireNotBanned({ id }: PlayerInfo): Promise<void> {
    const [ban] = await this.#dependencies.store.listBans({ player: id });
    if (ban) refuseBanned(ban.reason);
  }

  async #updatePlayer({ id }: PlayerInfo, changes: PlayerChanges): Promise<void> {
    if (await this.#dependencies.store.updatePlayer(id, changes)) return;
    refuse('name-taken', `The name ${quoteValue(changes.name)} is taken.`);
  }

  #publishPlayer(player: PlayerInfo): PlayerInfo {
    this.#dependencies.notices.publish({ type: 'player-changed', player });
    return player;
  }
}

/** Names that differ only in case, width, spacing or invisible marks have the same key. */
export function getNameKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}
