import { createDraw, type Draw, getRuleset, Simulation, seeded } from '../../src/core/index.ts';
import { SCORE_UNIT } from '../../src/games/snake/bots/duel/evaluation.ts';
import { OWN, Position } from '../../src/games/snake/bots/duel/position.ts';
import { DuelSearch } from '../../src/games/snake/bots/duel/search.ts';
import { SearchBudget } from '../../src/games/snake/bots/search-budget.ts';
import { DIRECTIONS, type Direction, type SnakeSnapshot, snake } from '../../src/games/snake/index.ts';

/** A position, and the probability that seat 0 wins from it. */
export interface Sample {
  readonly snapshot: SnakeSnapshot;
  readonly chance: number;
}

type Duel = Simulation<typeof snake>;

export const STANDARD_RULESET = getRuleset(snake, { preset: 'standard', maxTicks: 1500 });

/** The lambda of TD(lambda): the weight of the next tick's label, against that of this tick's search result. */
const TD_LAMBDA = 0.85;
const MEAN_TICKS_PER_BRANCH = 2;
const MAX_BRANCH_TICKS = 5;

export function toProbability(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/**
 * Plays the search against itself. It also labels positions after random moves, because most positions that a
 * search evaluates result from bad moves.
 */
export class SelfPlay {
  readonly #position = new Position(STANDARD_RULESET.options);
  readonly #search: DuelSearch;
  readonly #nodeLimit: number;

  constructor(weights: Float64Array, nodes: number) {
    this.#search = new DuelSearch(this.#position, weights);
    this.#nodeLimit = nodes;
  }

  playGame(seed: string): Sample[] {
    const duel = Simulation.start(STANDARD_RULESET, { random: seeded(seed) });
    const draw = createDraw(seeded(`${seed} detours`));
    const mainLine: Sample[] = [];
    const branchSamples: Sample[] = [];
    while (!duel.outcome) {
      const branch = draw(MEAN_TICKS_PER_BRANCH) === 0 && this.#playRandomTicks(duel, draw);
      if (branch && !branch.outcome) branchSamples.push(this.#searchBothSeats(branch).sample);
      const { sample, moves } = this.#searchBothSeats(duel);
      mainLine.push(sample);
      duel.tick(moves);
    }
    const { winners } = duel.outcome;
    let nextLabel = winners.length === 0 ? 0.5 : 1 - winners[0];
    const labelled = mainLine.reverse().map(({ snapshot, chance }) => {
      nextLabel = TD_LAMBDA * nextLabel + (1 - TD_LAMBDA) * chance;
      return { snapshot, chance: nextLabel };
    });
    return [...labelled, ...branchSamples];
  }

  /** Each seat's search is pessimistic, so the label is the mean of the two estimates. */
  #searchBothSeats(duel: Duel): { sample: Sample; moves: Direction[] } {
    const probabilities: number[] = [];
    const moves = [0, 1].map((seat) => {
      this.#position.loadState(duel.state, seat);
      const move = this.#search.findBestMove(new SearchBudget({ nodes: this.#nodeLimit }, this.#nodeLimit));
      probabilities.push(toProbability(this.#search.score / SCORE_UNIT));
      return DIRECTIONS[move ?? 0];
    });
    return {
      sample: { snapshot: duel.checkpoint().state, chance: (probabilities[0] + 1 - probabilities[1]) / 2 },
      moves,
    };
  }

  #playRandomTicks(start: Duel, draw: Draw): Duel {
    const duel = start.fork({ random: { draw } });
    for (let ticks = 1 + draw(MAX_BRANCH_TICKS); ticks > 0 && !duel.outcome; ticks--) {
      const moves = [0, 1].map((seat) => {
        const exits = this.#position.loadState(duel.state, seat).getExits(OWN);
        const open = DIRECTIONS.filter((_, heading) => (exits >> heading) & 1);
        return open.length > 0 ? open[draw(open.length)] : null;
      });
      duel.tick(moves);
    }
    return duel;
  }
}
