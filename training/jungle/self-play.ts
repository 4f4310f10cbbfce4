import { createDraw, Runner, seeded } from '../../src/core/index.ts';
import { Engine } from '../../src/games/jungle/engine/engine.ts';
import { LEARNED_PRESETS } from '../../src/games/jungle/engine/learned/terms.ts';
import { isForced } from '../../src/games/jungle/engine/score.ts';
import { type JungleAction, jungle } from '../../src/games/jungle/index.ts';
import { getToSquare } from '../../src/games/jungle/kernel/encoding.ts';
import { Position } from '../../src/games/jungle/kernel/position.ts';
import { makeFen, parseFen } from '../../src/games/jungle/notation.ts';
import { JungleState } from '../../src/games/jungle/state.ts';
import { SIDES } from '../../src/games/jungle/variant/board.ts';
import { buildSample, TARGET, TARGET_SCALE, toWinChance } from './samples.ts';

type Draw = (bound: number) => number;

/** One move of a game. `chance` is the mover's win probability according to the search. */
interface Ply {
  readonly chance: number;
  readonly sample: number[] | undefined;
  readonly isRandom: boolean;
}

/** How often each of `LEARNED_PRESETS` is played. */
const PRESET_FREQUENCIES = [8, 12, 1, 1, 1, 1, 1];
const WEIGHTED_PRESETS = PRESET_FREQUENCIES.flatMap((frequency, preset) =>
  new Array<number>(frequency).fill(preset),
);
const TABLE_BITS = 13;
const MIN_OPENING_PLIES = 4;
const OPENING_PLY_RANGE = 24;
const MAX_REMOVED_PIECES = 5;
const PLIES_PER_RANDOM_MOVE = 50;
const QUIET_PLIES_TO_DRAW = 60;
/** The λ of TD(λ): the fraction of a position's target that comes from later positions. */
const LAMBDA = 0.9;

/** Runs self-play indefinitely, and yields the samples of each game. */
export function* runSelfPlay(seed: string, nodes: number): Generator<Int16Array> {
  const draw = createDraw(seeded(seed));
  const engine = new Engine(TABLE_BITS);
  const starts = LEARNED_PRESETS.map(
    (preset) => Runner.start(jungle, { options: { preset } }).simulation.state,
  );
  for (;;) {
    const preset = WEIGHTED_PRESETS[draw(WEIGHTED_PRESETS.length)];
    const state = createOpening(starts[preset], draw);
    const plies: Ply[] = [];
    let result = getResult(state);
    engine.clearTables();
    while (result === undefined) {
      const { action, score } = engine.findBestMove(state, { nodes });
      const sample = state.appearances === 1 ? buildSample(state.position, preset) : undefined;
      const isRandom = draw(PLIES_PER_RANDOM_MOVE) === 0;
      const isCapture = state.position.getPiece(getToSquare(state.findMove(action))) !== undefined;
      plies.push({ chance: toWinChance(score), sample: isCapture ? undefined : sample, isRandom });
      state.play(isRandom ? pickRandomAction(state, draw) : action);
      result = isForced(score) ? toWinChance(-score) : getResult(state);
    }
    yield assignTargets(plies, result);
  }
}

/** `result` is for the side to move after the last ply. Targets do not propagate back across a random move. */
export function assignTargets(plies: readonly Ply[], result: number): Int16Array {
  let target = result;
  const samples = plies.toReversed().flatMap(({ chance, sample, isRandom }) => {
    target = isRandom ? chance : chance + LAMBDA * (1 - target - chance);
    return sample?.with(TARGET, Math.round(target * TARGET_SCALE)) ?? [];
  });
  return new Int16Array(samples);
}

/** Half of the games start with pieces removed, to sample enough endgames. */
function createOpening({ position: { tables }, drawRules }: JungleState, draw: Draw): JungleState {
  const pieces = [...parseFen(tables, tables.variant.start).pieces];
  const removed = draw(2) * (1 + draw(MAX_REMOVED_PIECES));
  for (const side of SIDES) {
    const squares = pieces.flatMap((piece, square) =>
      piece !== undefined && piece % 2 === side ? square : [],
    );
    for (let count = 0; count < removed; count++)
      pieces[squares.splice(draw(squares.length), 1)[0]] = undefined;
  }
  const state = new JungleState(tables, drawRules, makeFen(new Position(tables, { pieces, turn: 0 })));
  for (
    let remaining = MIN_OPENING_PLIES + draw(OPENING_PLY_RANGE);
    remaining > 0 && !state.getEnding();
    remaining--
  ) {
    state.play(pickRandomAction(state, draw));
  }
  return state;
}

function pickRandomAction(state: JungleState, draw: Draw): JungleAction {
  const actions = state.listActions();
  return actions[draw(actions.length)];
}

/** For the side to move. */
function getResult(state: JungleState): number | undefined {
  const ending = state.getEnding();
  if (!ending) return state.quietPlies < QUIET_PLIES_TO_DRAW ? undefined : 0.5;
  return ending.winner === null ? 0.5 : Number(ending.winner === state.turn);
}
