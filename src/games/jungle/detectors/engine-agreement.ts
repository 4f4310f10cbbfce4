import { type Detector, getRuleset, provenShare, type SeatPlay, Simulation } from '../../../core/index.ts';
import { Engine, type SearchResult } from '../engine/engine.ts';
import type { JungleAction } from '../notation.ts';
import type { JungleGame } from '../rules.ts';
import type { JungleState } from '../state.ts';

interface Agreement {
  readonly choices: number;
  readonly agreed: number;
  /** The standard deviation of log(move time). 0.2 means a variation of about ±20%. */
  readonly paceSpread: number | null;
}

const MIN_CHOICES = 5;
/** Stop searching a match once agreement is clearly too low for an engine. This applies to most players. */
const EARLY_EXIT = { minChoices: 8, minAgreementRate: 0.4 };
const MIN_MATCHES = 3;
const MAX_MATCHES = 10;
/** Human move times vary. Below this `paceSpread`, the lower agreement threshold applies. */
const MAX_EVEN_PACE_SPREAD = 0.25;
const NETWORK_JITTER_MS = 100;
const AGREEMENT_THRESHOLDS = { anyPace: 0.74, evenPace: 0.66 };

export const engineAgreement: Detector<JungleGame, Agreement> = {
  name: 'engine-agreement',
  measure(play) {
    const decisions: Decision[] = [];
    let agreed = 0;
    for (const decision of listDecisions(play)) {
      const choices = decisions.push(decision);
      if (decision.agrees) agreed++;
      if (choices >= EARLY_EXIT.minChoices && agreed < EARLY_EXIT.minAgreementRate * choices) break;
    }
    if (decisions.length < MIN_CHOICES) return undefined;
    return {
      choices: decisions.length,
      agreed,
      paceSpread: computeLogDeviation(decisions.flatMap(({ ms }) => ms ?? [])),
    };
  },
  judge(allMeasures) {
    const measures = allMeasures.slice(-MAX_MATCHES);
    const choices = computeSum(measures.map((measure) => measure.choices));
    const agreed = computeSum(measures.map((measure) => measure.agreed));
    const spreads = measures.flatMap(({ paceSpread }) => paceSpread ?? []);
    const paceSpread = spreads.length >= MIN_MATCHES ? computeSum(spreads) / spreads.length : undefined;
    const isEven = paceSpread !== undefined && paceSpread < MAX_EVEN_PACE_SPREAD;
    const threshold = isEven ? AGREEMENT_THRESHOLDS.evenPace : AGREEMENT_THRESHOLDS.anyPace;
    if (measures.length < MIN_MATCHES || provenShare(agreed, choices) < threshold) return undefined;
    const agreedPercent = Math.round((100 * agreed) / choices);
    return {
      summary: `In ${measures.length} matches, ${agreedPercent}% of ${choices} real choices were the engine's${isEven ? ', at an even pace' : ''}.`,
      evidence: {
        matches: measures.length,
        choices,
        agreedPercent,
        paceSpread: paceSpread?.toFixed(2) ?? 'unknown',
      },
      shownBy: measures.map((_, index) => allMeasures.length - measures.length + index),
    };
  },
};

function computeLogDeviation(times: readonly number[]): number | null {
  if (times.length < MIN_CHOICES) return null;
  // The offset masks network jitter, which would make the times of an instantly responding program look uneven.
  const logarithms = times.map((ms) => Math.log(ms + NETWORK_JITTER_MS));
  const mean = computeSum(logarithms) / times.length;
  return Math.sqrt(computeSum(logarithms.map((value) => (value - mean) ** 2)) / (times.length - 1));
}

function computeSum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** A move in a position that had several plausible moves. */
interface Decision {
  /** Whether the engine chooses the same move or scores it at least as high. */
  readonly agrees: boolean;
  readonly ms: number | null;
}

/** The first moves are skipped, because players memorize openings. */
const OPENING_MOVES = 3;
const MAX_MOVES = 30;
// The next three constants are in evaluation points. A cat is 200 to 250.
/** A position with a larger lead for either side is skipped: the choice of move no longer matters. */
const DECISIVE_LEAD = 900;
/** A position is skipped if the best move leads the second best by this margin: any player finds it. */
const OBVIOUS_MARGIN = 100;
/** A deeper search rarely selects a move that scores this much below the best. */
const MAX_PLAUSIBLE_LOSS = 50;

const QUICK_NODES = 4000;
const DEEP_NODES = 40_000;
const TABLE_BITS = 14;

/** Yields the decisions of one seat. Each position is searched lazily. */
function* listDecisions({ game, record, seat, stepMs }: SeatPlay<JungleGame>): Generator<Decision> {
  const simulation = Simulation.start(getRuleset(game, record.options, record.seats), {}, record.setupDraws);
  const engine = new Engine(TABLE_BITS);
  let moves = 0;
  for (const [index, step] of record.steps.entries()) {
    if ('action' in step && step.seat === seat && ++moves > OPENING_MOVES) {
      const agrees = compareWithEngine(engine, simulation.state, step.action);
      if (agrees !== undefined) yield { agrees, ms: stepMs[index] ?? null };
      if (moves === OPENING_MOVES + MAX_MOVES) return;
    }
    simulation.apply(step);
  }
}

/**
 * Returns whether `action` agrees with the engine, or undefined if the position has no real choice. Both a
 * shallow and a deep search are compared, because a cheater's search time is unknown.
 */
function compareWithEngine(engine: Engine, state: JungleState, action: JungleAction): boolean | undefined {
  const moves = state.listMoves();
  if (moves.length < 2) return undefined;
  engine.clearTables();
  const best = engine.findBestMove(state, { nodes: QUICK_NODES });
  if (Math.abs(best.score) > DECISIVE_LEAD || best.depth === 0) return undefined;
  const getScoreLoss = (candidates: number[]): number =>
    best.score -
    engine.findBestMove(state, { moves: candidates, depth: best.depth, nodes: DEEP_NODES }).score;
  const bestMove = state.findMove(best.action);
  if (getScoreLoss(moves.filter((move) => move !== bestMove)) >= OBVIOUS_MARGIN) return undefined;
  const loss = action === best.action ? 0 : getScoreLoss([state.findMove(action)]);
  return (
    loss <= 0 || (loss < MAX_PLAUSIBLE_LOSS && listDeeperChoices(engine, state, best.depth).includes(action))
  );
}

/**
 * Returns the best move of each depth above `depth`. It varies by depth, and a cheater's engine can stop at
 * any.
 */
function listDeeperChoices(engine: Engine, state: JungleState, depth: number): JungleAction[] {
  const results: SearchResult[] = [];
  const last = engine.findBestMove(state, { nodes: DEEP_NODES, onDepth: (result) => results.push(result) });
  return [...results.filter((result) => result.depth > depth), last].map(({ action }) => action);
}
