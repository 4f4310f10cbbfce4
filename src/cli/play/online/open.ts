import type { Client, Table } from '../../../client/index.ts';
import { type AnyGame, allSeats, GridplayError, getRuleset } from '../../../core/index.ts';
import { quoteValue } from '../../../core/json.ts';
import { loadGame } from '../../games.ts';
import { toPrintableLines } from '../../output.ts';
import { runInterruptibly } from '../../terminal/interrupt.ts';
import { loadBuiltInGame } from '../../terminal/record-file.ts';
import { requireWritable, SaveFile } from '../files.ts';
import {
  countSeats,
  createMissingGameError,
  createUsageError,
  type PlayFlags,
  readRules,
  rejectFlags,
  resolvePresetName,
} from '../flags.ts';
import { connectAs } from './identity.ts';
import { OnlineSession } from './session.ts';

type TableRequest = (client: Client) => Promise<Table>;

const LOCAL_FLAGS = ['humans', 'seed', 'think', 'nodes', 'speed', 'resume'] as const;
const TABLE_FLAGS = ['options', 'board', 'bot', 'seat', 'clock', 'listed', 'unrated'] as const;
const SERVER_ERROR_CODES = [
  'unreachable',
  'interrupted',
  'storage-unavailable',
  'shutting-down',
  'rate-limited',
];

/** Resolves to undefined if the user interrupts the wait for a table. */
export async function openOnlineSession(
  gameArgument: string | undefined,
  link: string | undefined,
  flags: PlayFlags,
): Promise<OnlineSession | undefined> {
  const { watch, join, name = [], save, force = false } = flags;
  rejectFlags(flags, LOCAL_FLAGS, 'on a server');
  if (name.length > 1)
    throw createUsageError('On a server each person needs a terminal of their own: give one --name.');
  const { server, table: id } = parseAddress(
    flags.server,
    link ?? join ?? (watch === true ? undefined : watch),
  );
  const game = gameArgument === undefined ? undefined : await loadGame(gameArgument);
  const request =
    id === undefined ? await buildCreateRequest(game, flags) : buildJoinRequest(id, game, flags);
  const file = save === undefined ? undefined : new SaveFile(save, force, 'Replace it by --force.');
  if (file) requireWritable(file.path);

  let client: Client | undefined;
  let session: OnlineSession | undefined;
  try {
    client = await connectAs(server, name[0]);
    const table = await runInterruptibly(() => request(client as Client));
    // The text board of another game version may not understand the server's views.
    const board =
      table?.game?.version === table?.info.gameVersion ? await table?.game?.textBoard?.() : undefined;
    const module = gameArgument === game?.id ? undefined : gameArgument;
    session =
      table &&
      new OnlineSession(table, {
        client,
        server,
        board,
        file,
        module,
        name: name[0],
        hasJoined: id !== undefined,
      });
    return session;
  } catch (error) {
    // An unavailable server exits with code 1, not with the usage error's 2.
    throw error instanceof GridplayError && SERVER_ERROR_CODES.includes(error.code)
      ? new Error(error.message)
      : error;
  } finally {
    if (!session) client?.close();
  }
}

function buildJoinRequest(id: string, selectedGame: AnyGame | undefined, flags: PlayFlags): TableRequest {
  rejectFlags(flags, [...TABLE_FLAGS, 'preset', 'seats', 'quick'], 'at a table that is already set up');
  return async (client) => {
    const info = await client.peek(id);
    const game = selectedGame?.id === info.game ? selectedGame : await loadBuiltInGame(info.game);
    if (flags.resign) await client.resign(id);
    return flags.watch || flags.resign ? client.watch(id, game) : client.join(id, game);
  };
}

async function buildCreateRequest(game: AnyGame | undefined, flags: PlayFlags): Promise<TableRequest> {
  if (flags.watch) throw createUsageError('Say which table to watch: --watch ID, or --watch LINK.');
  if (flags.resign) throw createUsageError('Say at which table to resign: gridplay play LINK --resign.');
  if (!game) throw createMissingGameError();
  if (flags.quick) return buildQueueRequest(game, flags);
  const { options } = await readRules(game, flags);
  const { seats } = getRuleset(game, options, countSeats(game, options, flags));
  const { bot = [], seat: own = 0, clock, listed, unrated } = flags;
  if (own > bot.length)
    throw createUsageError(`On a server only bots can sit before you: --seat ${own} needs ${own}.`);
  if (bot.length >= seats) throw createUsageError('The bots leave no seat for you.');
  const bots = allSeats(seats).map((seat) =>
    seat === own ? null : (bot[seat < own ? seat : seat - 1] ?? null),
  );
  return (client) =>
    client.create(game, { options, seats, bots, clock, listed, rated: unrated ? false : undefined });
}

function buildQueueRequest(game: AnyGame, flags: PlayFlags): TableRequest {
  rejectFlags(flags, TABLE_FLAGS, 'with --quick');
  const preset = flags.preset === undefined ? undefined : resolvePresetName(game, flags.preset);
  return (client) => {
    console.error(toPrintableLines(`Looking for a match of ${game.title}. Ctrl-C gives up.`));
    return client.queue(game, { preset, seats: flags.seats });
  };
}

interface Address {
  readonly server: string;
  readonly table: string | undefined;
}

/** Parses `--server` and a table's id or link. A link includes its server. */
function parseAddress(server: string | undefined, table: string | undefined): Address {
  if (table?.includes('/')) {
    const [, base, id] = /^(.*)\/t\/([^/]+)$/.exec(normalizeServerUrl(table)) ?? [];
    if (id === undefined)
      throw createUsageError(`${quoteValue(table)} is not a table's link, which ends in /t/ID.`);
    return { server: base, table: id };
  }
  if (server === undefined) {
    throw createUsageError(
      `Say which server${table ? ` has the table ${quoteValue(table)}` : ''}, with --server URL.`,
    );
  }
  return { server: normalizeServerUrl(server), table };
}

/** Returns the canonical URL, which is the key of the stored identities. */
function normalizeServerUrl(text: string): string {
  const urlText = text.includes('://') ? text.trim().replace(/^ws/i, 'http') : `http://${text.trim()}`;
  const url = URL.canParse(urlText) ? new URL(urlText) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw createUsageError(`${quoteValue(text)} is not a server's address, such as http://127.0.0.1:8080.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
