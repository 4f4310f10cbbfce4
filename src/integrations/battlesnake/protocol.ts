import * as z from 'zod';
import { GridplayError, type Seat, Simulation } from '../../core/index.ts';
import { parseWithSchema } from '../../core/schema.ts';
import { isInside } from '../../games/snake/geometry.ts';
import {
  fromBattlesnake,
  type SnakeOptions,
  type SnakeSnapshot,
  toBattlesnake,
} from '../../games/snake/index.ts';
import { MAX_SEATS } from '../../games/snake/options-schema.ts';
import { battlesnakePresets } from '../../games/snake/presets.ts';

/** The fields of a snake in a request that do not come from the game state. */
export interface SnakeProfile {
  readonly id: string;
  readonly name: string;
  latency: string;
  shout: string;
  customizations: { readonly color: string; readonly head: string; readonly tail: string };
}

export interface RequestContext {
  readonly gameId: string;
  readonly options: SnakeOptions;
  readonly timeout: number;
  /** By seat. */
  readonly profiles: readonly SnakeProfile[];
}

const OFFICIAL_SHRINK_TURNS = 25;

/** Builds the body of a `/start`, `/move` or `/end` request. */
export function makeRequest(context: RequestContext, snapshot: SnakeSnapshot, seat: Seat): object {
  const { gameId, options, timeout, profiles } = context;
  // The API has only one kind of food, so poison is omitted: bots would try to eat it.
  const food = snapshot.food.filter(({ kind }) => kind !== 'poison');
  const { turn, snakes, ...board } = toBattlesnake({ ...snapshot, food }, options);
  const apiSnakes = snakes.map(({ health, body }, index) => ({
    ...profiles[index],
    health,
    body,
    head: body[0],
    length: body.length,
    squad: '',
  }));
  return {
    game: {
      id: gameId,
      ruleset: {
        name: getRulesetName(options),
        version: 'gridplay',
        settings: buildRulesetSettings(options),
      },
      map: options.shrinkEvery === null ? 'standard' : 'royale',
      timeout,
      source: '',
    },
    turn,
    board: { ...board, snakes: apiSnakes.filter((_, index) => snakes[index].eliminatedCause === '') },
    you: apiSnakes[seat],
  };
}

function getRulesetName({ growth, boundary, shrinkEvery, playOn }: SnakeOptions): string {
  if (growth === 'always') return boundary === 'wrap' ? 'wrapped_constrictor' : 'constrictor';
  if (boundary === 'wrap') return 'wrapped';
  if (shrinkEvery !== null) return 'royale';
  return playOn ? 'solo' : 'standard';
}

function buildRulesetSettings({
  spawn,
  foodChance,
  foodCount,
  hazardDamage,
  shrinkEvery,
}: SnakeOptions): object {
  return {
    foodSpawnChance: spawn === 'battlesnake' ? foodChance : 0,
    minimumFood: spawn === 'none' ? 0 : foodCount,
    hazardDamagePerTurn: hazardDamage,
    hazardMap: '',
    hazardMapAuthor: '',
    royale: { shrinkEveryNTurns: shrinkEvery ?? OFFICIAL_SHRINK_TURNS },
    squad: { allowBodyCollisions: false, sharedElimination: false, sharedHealth: false, sharedLength: false },
  };
}

const MAX_BOARD_SIDE = 100;
const MAX_SNAKES = 32;
const MAX_TIMEOUT_MS = 10_000;

const id = z.string().max(256);
const side = z.int().min(1).max(MAX_BOARD_SIDE);
const points = z.array(z.object({ x: z.int(), y: z.int() }));

/** The fields that a bot needs. Unknown fields are ignored, since the API may add more. */
const requestSchema = z.object({
  game: z.object({
    id,
    timeout: z.int().min(1).default(500),
    ruleset: z
      .object({
        name: id.default('standard'),
        settings: z.object({ hazardDamagePerTurn: z.int().default(14) }).prefault({}),
      })
      .prefault({}),
  }),
  turn: z.int().min(0),
  board: z.object({
    width: side,
    height: side,
    food: points,
    hazards: points.default([]),
    snakes: z.array(z.object({ id, health: z.int(), body: points })).max(MAX_SNAKES),
  }),
  you: z.object({ id }),
});

export type BattlesnakeRequest = z.output<typeof requestSchema>;

type Snake = BattlesnakeRequest['board']['snakes'][number];

export interface MovePosition {
  /** The cache key of the bot instance. It changes when the game, rules, board size or set of snakes does. */
  readonly match: string;
  readonly simulation: Simulation;
  readonly seat: Seat;
  readonly timeout: number;
}

export function parseRequest(body: unknown): BattlesnakeRequest {
  const parsed = parseWithSchema(requestSchema, body);
  if (parsed.problem === undefined) return parsed.value;
  throw new GridplayError('bad-request', `This is not a Battlesnake request: ${parsed.problem}`);
}

export function toMovePosition({ game, turn, board, you }: BattlesnakeRequest): MovePosition {
  const ownSnake = board.snakes.find((snake) => snake.id === you.id);
  if (!ownSnake) throw new GridplayError('bad-request', '"you" is not among the snakes on the board.');
  const snakes = selectNearestSnakes(board.snakes, ownSnake);
  const { name, settings } = game.ruleset;
  const rules = {
    // An error response would lose the game, so an unknown ruleset is played as standard and negative damage as 0.
    ruleset: Object.hasOwn(battlesnakePresets, name.replace('_', '-')) ? name : 'standard',
    hazardDamagePerTurn: Math.min(100, Math.max(0, settings.hazardDamagePerTurn)),
  };
  // Some official maps store metadata as hazards outside the board.
  const hazards = board.hazards.filter((point) => isInside(point, board));
  const { ruleset, snapshot } = fromBattlesnake({ ...board, snakes, hazards, turn }, rules);
  return {
    match: JSON.stringify([game.id, rules, board.width, board.height, snakes.map((snake) => snake.id)]),
    simulation: Simulation.restore(ruleset, { step: turn, state: snapshot, forfeited: [] }),
    seat: snakes.indexOf(ownSnake),
    timeout: Math.min(game.timeout, MAX_TIMEOUT_MS),
  };
}

/** If the board has more snakes than Snake has seats, keeps `ownSnake` and those nearest to its head. */
function selectNearestSnakes(snakes: readonly Snake[], ownSnake: Snake): readonly Snake[] {
  if (snakes.length <= MAX_SEATS) return snakes;
  const [head = { x: 0, y: 0 }] = ownSnake.body;
  const getDistance = ({ body }: Snake): number =>
    body.reduce((min, { x, y }) => Math.min(min, Math.abs(x - head.x) + Math.abs(y - head.y)), Infinity);
  const others = snakes.filter((snake) => snake !== ownSnake).sort((a, b) => getDistance(a) - getDistance(b));
  return [ownSnake, ...others.slice(0, MAX_SEATS - 1)];
}
