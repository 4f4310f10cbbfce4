import type { ArenaMatch, ArenaSeating, Connect, DrivenBot, Entrant } from '../../arena/index.ts';
import { type BotTurn, GridplayError, getErrorMessage, type Simulation } from '../../core/index.ts';
import { isObject, quoteValue } from '../../core/json.ts';
import { DIRECTIONS, type SnakeOptions, type SnakeSnapshot } from '../../games/snake/index.ts';
import { HttpClient, type HttpResponse } from './http-client.ts';
import { makeRequest, type SnakeProfile } from './protocol.ts';

const OFFICIAL_TIMEOUT_MS = 500;
const MAX_SHOUT_LENGTH = 256;
const DEFAULT_CUSTOMIZATIONS = { color: '#888888', head: 'default', tail: 'default' };

/** Shared by all Battlesnake bots at a match, so that each sees the others' latency and shouts. */
const profilesByMatch = new WeakMap<ArenaMatch, SnakeProfile[]>();

/**
 * Creates an entrant for `runArena` from the base URL of a Battlesnake server. The name is written to records and sent
 * to other bots, so its default is `url` without credentials, query and fragment.
 */
export function createBattlesnakeEntrant(url: string | URL, { name }: { name?: string } = {}): Entrant {
  const address = String(url);
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new GridplayError(
      'bad-usage',
      `A Battlesnake's url must be an http:// or https:// URL, not ${quoteValue(address)}.`,
    );
  }
  const defaultName = address.replace(/^(https?:\/\/)(?:[^/?#]*@)?([^?#]*).*$/i, '$1$2');
  return { name: name ?? defaultName, module: import.meta.url, argument: address };
}

/** The arena driver. `address` is the server's base URL. */
export const connect: Connect = async (address, { ruleset, budget, hangMs }) => {
  requireSupportedOptions(ruleset.options);
  const url = new URL(address);
  const client = new HttpClient(url);
  const customizations = await client
    .request('', hangMs)
    .then(parseCustomizations)
    .catch((error) => {
      throw new GridplayError(
        'unknown-bot',
        `No Battlesnake answers at ${url.origin}${url.pathname}: ${getErrorMessage(error)}.`,
      );
    });
  return {
    create: (seating) => createRemoteBot(client, seating, customizations, budget.ms ?? OFFICIAL_TIMEOUT_MS),
    close: () => client.close(),
  };
};

function createRemoteBot(
  client: HttpClient,
  { ruleset, seat, match, warn }: ArenaSeating,
  customizations: SnakeProfile['customizations'],
  timeout: number,
): DrivenBot {
  const profiles = getProfiles(match);
  const context = { gameId: match.id, options: ruleset.options, timeout, profiles };
  const profile = profiles[seat];
  profile.customizations = customizations;

  async function notify(path: string, turn: BotTurn): Promise<void> {
    const body = makeRequest(context, getSnapshot(turn), seat);
    await client
      .request(path, Math.max(timeout, OFFICIAL_TIMEOUT_MS), body)
      .catch((error) => warn(`/${path}: ${getErrorMessage(error)}.`));
  }

  return {
    start: (turn) => notify('start', turn),
    finish: (turn) => notify('end', turn),
    async choose(turn) {
      const snapshot = getSnapshot(turn);
      const body = makeRequest(context, snapshot, seat);
      const sentAt = performance.now();
      try {
        const { move, shout } = parseMove(await client.request('move', timeout, body));
        profile.shout = shout;
        return move;
      } catch (error) {
        warn(`/move: ${getErrorMessage(error)}, so it repeats its last move.`);
        profile.shout = '';
        return snapshot.tick === 0 ? 'up' : snapshot.snakes[seat].heading;
      } finally {
        profile.latency = String(Math.min(timeout, Math.floor(performance.now() - sentAt)));
      }
    },
  };
}

function requireSupportedOptions({ boundary, maze, portals }: Partial<SnakeOptions>): void {
  if (!portals) throw new GridplayError('unknown-bot', 'A Battlesnake server plays only Snake.');
  if (maze || portals.length > 0 || (boundary !== 'walls' && boundary !== 'wrap')) {
    throw new GridplayError(
      'bad-usage',
      'The Battlesnake API cannot describe mazes, portals or custom edges.',
    );
  }
}

function getProfiles(match: ArenaMatch): SnakeProfile[] {
  const profiles =
    profilesByMatch.get(match) ??
    match.names.map((name, seat) => ({
      id: `${match.id}-snake-${seat}`,
      name,
      latency: '0',
      shout: '',
      customizations: DEFAULT_CUSTOMIZATIONS,
    }));
  profilesByMatch.set(match, profiles);
  return profiles;
}

function getSnapshot({ simulation }: BotTurn): SnakeSnapshot {
  return (simulation as Simulation).checkpoint().state;
}

function parseCustomizations(response: HttpResponse): SnakeProfile['customizations'] {
  const fields = parseResponseFields(response);
  const readString = (key: keyof typeof DEFAULT_CUSTOMIZATIONS): string =>
    typeof fields[key] === 'string' ? fields[key] : DEFAULT_CUSTOMIZATIONS[key];
  return { color: readString('color'), head: readString('head'), tail: readString('tail') };
}

function parseMove(response: HttpResponse): { move: string; shout: string } {
  const { move, shout } = parseResponseFields(response);
  const direction = DIRECTIONS.find((known) => known === move);
  if (!direction) throw new Error(`${quoteValue(move)} is not a move`);
  return { move: direction, shout: typeof shout === 'string' ? shout.slice(0, MAX_SHOUT_LENGTH) : '' };
}

/** The official engine reads keys in any letter case, and some bots rely on it. */
function parseResponseFields({ status, text }: HttpResponse): Record<string, unknown> {
  if (status !== 200) throw new Error(`status ${status}`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The check below throws an error that quotes `text`.
  }
  if (!isObject(value)) throw new Error(`${quoteValue(text)} is not a JSON object`);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.toLowerCase(), field]));
}
