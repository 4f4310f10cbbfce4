import type { Seat } from '../core/index.ts';
import type { ArenaConfig } from './config.ts';
import type { FaultKind } from './driver.ts';
import { ScoreSample, type Strength } from './elo.ts';
import type { ScheduledMatch } from './schedule.ts';
import { type MatchReport, STEP_LIMIT_REASON } from './worker/messages.ts';

export interface ArenaResult {
  readonly game: string;
  readonly seed: string;
  readonly seats: number;
  readonly games: number;
  readonly meanSteps: number;
  /** CPU time of the arena's threads and processes, excluding external programs. */
  readonly cpuMs: number;
  /** How many games ended for each reason. */
  readonly reasons: Readonly<Record<string, number>>;
  /** The number of games identical to an earlier one. They add no information. */
  readonly repeatedGames: number;
  readonly bots: readonly BotResult[];
  /** One entry for each pair of bots that played each other. */
  readonly duels: readonly DuelResult[];
  /** Each bot's first few forfeits and warnings. */
  readonly incidents: readonly Incident[];
}

/** The `Strength` fields are against all other bots combined, and absent if the bot had no opponent. */
export interface BotResult extends Partial<Strength> {
  readonly name: string;
  readonly wins: number;
  readonly draws: number;
  readonly losses: number;
  /** Losses in which it crashed, hung or played illegally. */
  readonly forfeits: number;
  /** Wins in which an opponent forfeited. */
  readonly winsByForfeit: number;
  readonly warnings: number;
  /** The game's own scores, such as food eaten. */
  readonly scores?: { readonly mean: number; readonly min: number; readonly max: number };
  /** Only under a time budget. */
  readonly moveMs?: { readonly mean: number; readonly max: number };
}

/** The strength of the first bot against the second. */
export interface DuelResult extends Strength {
  readonly bots: readonly [string, string];
}

export interface Incident {
  readonly bot: string;
  /** Counted from 1, as in the name of its record. */
  readonly game: number;
  readonly step: number;
  readonly kind: FaultKind | 'warning';
  readonly message: string;
}

const MAX_FINGERPRINTS = 100_000;

/** Aggregates reports in schedule order, so that the result does not depend on which worker finished first. */
export class ResultAggregator {
  finishedCount = 0;
  readonly #config: ArenaConfig;
  readonly #botTotals: readonly BotTotals[];
  readonly #pending = new Map<number, [ScheduledMatch, MatchReport]>();
  readonly #reasons = new Map<string, number>();
  readonly #fingerprints = new Set<string>();
  #nextIndex = 0;
  #round = 0;
  #stepCount = 0;
  #repeatedGames = 0;

  constructor(config: ArenaConfig) {
    this.#config = config;
    this.#botTotals = config.entrants.map(({ label }) => new BotTotals(label));
  }

  add(match: ScheduledMatch, report: MatchReport): void {
    this.finishedCount++;
    this.#pending.set(match.index, [match, report]);
    for (let game = this.#pending.get(this.#nextIndex); game; game = this.#pending.get(this.#nextIndex)) {
      this.#pending.delete(this.#nextIndex++);
      this.#aggregate(...game);
    }
  }

  buildResult(cpuMs: number): ArenaResult {
    // Reports are still pending only if the run was aborted.
    for (const [, game] of [...this.#pending].sort(([a], [b]) => a - b)) this.#aggregate(...game);
    this.#endRound();
    const { game, seed, seats } = this.#config;
    return {
      game: game.id,
      seed,
      seats,
      games: this.finishedCount,
      meanSteps: this.#stepCount / Math.max(1, this.finishedCount),
      cpuMs,
      reasons: Object.fromEntries([...this.#reasons].sort(([, a], [, b]) => b - a)),
      repeatedGames: this.#repeatedGames,
      bots: this.#botTotals.map((totals) => totals.getResult()),
      duels: this.#buildDuels(),
      incidents: this.#botTotals.flatMap(({ incidents }) => incidents),
    };
  }

  #aggregate({ index, round, lineup }: ScheduledMatch, report: MatchReport): void {
    if (round !== this.#round) this.#endRound();
    this.#round = round;
    this.#stepCount += report.steps;
    this.#reasons.set(report.reason, (this.#reasons.get(report.reason) ?? 0) + 1);
    if (report.fingerprint && !report.seatReports.some(({ forfeit }) => forfeit)) {
      this.#recordFingerprint(`${lineup} ${report.fingerprint}`);
    }
    lineup.forEach((entrant, seat) => {
      const totals = this.#botTotals[entrant];
      totals.addMatch(index + 1, report, seat);
      lineup.forEach((opponent, otherSeat) => {
        const lead = Math.sign(report.ranks[otherSeat] - report.ranks[seat]);
        if (opponent !== entrant) totals.addPairing(opponent, (1 + lead) / 2);
      });
    });
  }

  #recordFingerprint(fingerprint: string): void {
    if (this.#fingerprints.has(fingerprint)) this.#repeatedGames++;
    else if (this.#fingerprints.size < MAX_FINGERPRINTS) this.#fingerprints.add(fingerprint);
  }

  #endRound(): void {
    for (const totals of this.#botTotals) totals.endRound();
  }

  #buildDuels(): DuelResult[] {
    return this.#botTotals.flatMap(({ name, duels }, entrant) =>
      this.#botTotals.flatMap((other, opponent): DuelResult[] => {
        const strength = opponent > entrant && duels.get(opponent)?.getStrength();
        return strength ? [{ bots: [name, other.name], ...strength }] : [];
      }),
    );
  }
}

const MAX_INCIDENTS = 3;

/** One bot's running totals. */
export class BotTotals {
  readonly name: string;
  readonly incidents: Incident[] = [];
  /** Keyed by the opponent's entrant index. */
  readonly duels = new Map<number, ScoreSample>();
  readonly #overall = new ScoreSample();
  readonly #round = new Map<number, { points: number; pairings: number }>();
  readonly #counts = { wins: 0, draws: 0, losses: 0, forfeits: 0, winsByForfeit: 0, warnings: 0 };
  readonly #scores = { total: 0, min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY };
  readonly #time = { moves: 0, totalMs: 0, maxMs: 0 };

  constructor(name: string) {
    this.name = name;
  }

  addMatch(game: number, report: MatchReport, seat: Seat): void {
    const outcomeKey = getOutcomeKey(report, seat);
    this.#counts[outcomeKey]++;
    if (outcomeKey === 'wins' && report.seatReports.some(({ forfeit }) => forfeit))
      this.#counts.winsByForfeit++;
    this.#scores.total += report.scores[seat];
    this.#scores.min = Math.min(this.#scores.min, report.scores[seat]);
    this.#scores.max = Math.max(this.#scores.max, report.scores[seat]);

    const { forfeit, warnings, time } = report.seatReports[seat];
    if (forfeit && this.#counts.forfeits++ < MAX_INCIDENTS) {
      this.incidents.push({ bot: this.name, game, ...forfeit });
    }
    if (warnings) {
      const { count, step, message } = warnings;
      if (this.#counts.warnings < MAX_INCIDENTS) {
        this.incidents.push({ bot: this.name, game, kind: 'warning', message, step });
      }
      this.#counts.warnings += count;
    }
    if (time) {
      this.#time.moves += time.moves;
      this.#time.totalMs += time.totalMs;
      this.#time.maxMs = Math.max(this.#time.maxMs, time.maxMs);
    }
  }

  addPairing(opponent: number, points: number): void {
    const sum = this.#round.get(opponent) ?? { points: 0, pairings: 0 };
    this.#round.set(opponent, { points: sum.points + points, pairings: sum.pairings + 1 });
  }

  endRound(): void {
    const total = { points: 0, meetings: 0 };
    for (const [opponent, { points, pairings }] of this.#round) {
      const duel = this.duels.get(opponent) ?? new ScoreSample();
      duel.addRound(points, pairings);
      this.duels.set(opponent, duel);
      total.points += points;
      total.meetings += pairings;
    }
    if (total.meetings > 0) this.#overall.addRound(total.points, total.meetings);
    this.#round.clear();
  }

  getResult(): BotResult {
    const matchCount = this.#counts.wins + this.#counts.draws + this.#counts.losses;
    const { total, min, max } = this.#scores;
    const { moves, totalMs, maxMs } = this.#time;
    return {
      name: this.name,
      ...this.#counts,
      ...this.#overall.getStrength(),
      ...(matchCount > 0 && { scores: { mean: total / matchCount, min, max } }),
      ...(moves > 0 && { moveMs: { mean: totalMs / moves, max: maxMs } }),
    };
  }
}

function getOutcomeKey(
  { winners, ranks, reason, seatReports }: MatchReport,
  seat: Seat,
): 'wins' | 'draws' | 'losses' {
  if (winners.includes(seat)) return 'wins';
  if (winners.length > 0 || ranks[seat] > 1 || seatReports[seat].forfeit) return 'losses';
  return ranks.length > 1 || reason === STEP_LIMIT_REASON ? 'draws' : 'losses';
}
