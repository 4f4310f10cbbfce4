import type { Outcome, Seat } from '../../core/index.ts';
import type { LeaderboardKind, RatingChange } from '../../protocol/reports.ts';
import { getBoardKey } from './board-keys.ts';
import { getRating, getSkillMean, NEW_SKILL, type RateFunction, type Skill } from './ratings.ts';

/** A finished match that counts for at least one leaderboard. */
export interface MatchResult {
  readonly match: string;
  readonly game: string;
  readonly preset: string;
  readonly counts: readonly LeaderboardKind[];
  /** Milliseconds since 1970. */
  readonly date: number;
  /** By seat. `null` is a seat that took no part. */
  readonly players: readonly (string | null)[];
  readonly outcome: Pick<Outcome, 'ranks' | 'winners' | 'scores'>;
}

export interface PlayerSkill extends Skill {
  readonly player: string;
  readonly game: string;
  readonly preset: string;
  readonly matches: number;
  /** The latest ratings, in the order in which they were reached. */
  readonly history: readonly number[];
}

/** A gain over newcomers only. It is stored once for each of them, until one of them is established. */
export interface ProvisionalGain {
  readonly opponent: string;
  readonly player: string;
  readonly match: string;
  /** What is needed to credit it later. Undefined if it was credited at once. */
  readonly held?: { readonly result: MatchResult; readonly skills: readonly Skill[] };
}

export interface StandingRevision {
  readonly board: string;
  readonly player: string;
  readonly match: string;
  /** Returns the new value from the old one, or undefined to keep the old one. */
  revise(oldValue: number | undefined): number | undefined;
}

export interface SeatRating extends RatingChange {
  readonly match: string;
  readonly player: string;
}

/** The stored state that a run of results reads and changes. */
export interface LedgerState {
  /** The players who may hold a standing. A deleted or banned one still counts as an opponent. */
  readonly rankedPlayers: ReadonlySet<string>;
  /** For each newcomer, the players to whom they have lost. */
  readonly newcomers: Map<string, readonly string[]>;
  readonly skills: readonly PlayerSkill[];
  readonly provisionalGains: readonly ProvisionalGain[];
}

/** A newcomer is established by a win, or by losses to this many different players. */
const ESTABLISHING_OPPONENT_COUNT = 3;
/** A player is credited at once with this many gains, over this many different newcomers. */
const MAX_UNCONFIRMED_GAINS = 5;
const MAX_UNCONFIRMED_OPPONENTS = 2;
const MAX_UNCONFIRMED_RATING = 1690;
const MAX_HISTORY_LENGTH = 100;

/**
 * Applies results, in order, to ratings and leaderboards in memory. Anyone can create guests and beat them, so a
 * gain over newcomers only is held, past a small allowance, until one of them has played other people.
 */
export class ScoreLedger {
  readonly revisions: StandingRevision[] = [];
  readonly seatRatings = new Map<string, SeatRating>();
  readonly changedSkills = new Map<string, PlayerSkill>();
  readonly newcomers: LedgerState['newcomers'];
  /** By opponent. */
  readonly #gainsByOpponent = new Map<string, Set<ProvisionalGain>>();
  readonly #creditedByPlayer = new Map<string, Set<ProvisionalGain>>();
  readonly #addedGains = new Set<ProvisionalGain>();
  readonly #confirmedGains = new Map<string, ProvisionalGain>();
  readonly #rankedPlayers: ReadonlySet<string>;
  readonly #skills: Map<string, PlayerSkill>;
  readonly #rate: RateFunction;

  constructor({ rankedPlayers, newcomers, skills, provisionalGains }: LedgerState, rate: RateFunction) {
    this.#rankedPlayers = rankedPlayers;
    this.newcomers = newcomers;
    this.#skills = new Map(skills.map((skill) => [getSkillKey(skill.player, skill), skill]));
    this.#rate = rate;
    for (const gain of provisionalGains) this.#indexGain(gain);
  }

  get addedGains(): ProvisionalGain[] {
    return [...this.#addedGains].filter((gain) => !this.#isConfirmed(gain));
  }

  get confirmedGains(): ProvisionalGain[] {
    return [...this.#confirmedGains.values()];
  }

  apply(result: MatchResult): void {
    const { players, outcome } = result;
    if (players.length === 1) {
      const [score] = outcome.scores;
      this.#revise(result, 'score', players[0] ?? '', (best) =>
        best === undefined || score > best ? score : undefined,
      );
      return;
    }
    for (const player of updateNewcomers(this.newcomers, result)) this.#confirmGainsOver(player, result.date);
    const skills = players.map((player): Skill => {
      const { mu, sigma } = this.#getSkill(player ?? '', result);
      return { mu, sigma };
    });
    const newSkills = this.#rateMatch(result, skills);
    players.forEach((player, seat) => {
      if (player === null || !this.#rankedPlayers.has(player)) return;
      const isWinner = outcome.winners.includes(seat);
      const beaten = players.filter(
        (other, otherSeat): other is string =>
          other !== null && other !== player && (isWinner || outcome.ranks[otherSeat] > outcome.ranks[seat]),
      );
      const isGain = isWinner || newSkills[seat].mu > skills[seat].mu;
      if (!isGain || beaten.length === 0 || !beaten.every((other) => this.newcomers.has(other))) {
        this.#credit(result, seat, newSkills[seat]);
      } else {
        this.#addProvisionalGain(result, seat, beaten, skills, newSkills[seat]);
      }
    });
  }

  #addProvisionalGain(
    result: MatchResult,
    seat: Seat,
    beaten: string[],
    skills: Skill[],
    newSkill: Skill,
  ): void {
    const { match } = result;
    const player = result.players[seat] as string;
    const credited = [...(this.#creditedByPlayer.get(player) ?? [])].filter(
      (gain) => !this.#isConfirmed(gain),
    );
    const opponentCount = new Set([...credited.map(({ opponent }) => opponent), ...beaten]).size;
    const isAllowed =
      credited.length === 0 ||
      (new Set(credited.map((gain) => gain.match)).size < MAX_UNCONFIRMED_GAINS &&
        opponentCount <= Math.max(MAX_UNCONFIRMED_OPPONENTS, beaten.length));
    if (isAllowed) {
      const maxMean = Math.max(skills[seat].mu, getSkillMean(MAX_UNCONFIRMED_RATING));
      this.#credit(result, seat, { mu: Math.min(newSkill.mu, maxMean), sigma: newSkill.sigma });
    } else if (result.counts.includes('rating')) {
      const rating = getRating(skills[seat]);
      this.seatRatings.set(`${match} ${player}`, {
        match,
        player,
        before: rating,
        after: rating,
        held: true,
      });
    }
    for (const opponent of beaten) {
      const gain = { opponent, player, match, held: isAllowed ? undefined : { result, skills } };
      this.#addedGains.add(gain);
      this.#indexGain(gain);
    }
  }

  /** A held gain is rated from the player's present skill, and the opponents' skills at the time of the match. */
  #confirmGainsOver(opponent: string, date: number): void {
    const gains = [...(this.#gainsByOpponent.get(opponent) ?? [])];
    gains.sort((a, b) => (a.held?.result.date ?? 0) - (b.held?.result.date ?? 0));
    for (const gain of gains) {
      if (this.#isConfirmed(gain)) continue;
      const { player, match, held } = gain;
      this.#confirmedGains.set(`${match} ${player}`, gain);
      if (!held || !this.#rankedPlayers.has(player)) continue;
      const seat = held.result.players.indexOf(player);
      const skills = held.skills.with(seat, this.#getSkill(player, held.result));
      this.#credit(held.result, seat, this.#rateMatch(held.result, skills)[seat], date);
    }
  }

  #credit(result: MatchResult, seat: Seat, { mu, sigma }: Skill, ratingDate = result.date): void {
    const { match, counts, outcome } = result;
    const player = result.players[seat] as string;
    if (outcome.winners.includes(seat)) this.#revise(result, 'wins', player, (winCount = 0) => winCount + 1);
    if (!counts.includes('rating')) return;
    const old = this.#getSkill(player, result);
    const [before, after] = [getRating(old), getRating({ mu, sigma })];
    const history = [...(old.history.length > 0 ? old.history : [before]), after].slice(-MAX_HISTORY_LENGTH);
    const skill = { ...old, mu, sigma, matches: old.matches + 1, history };
    for (const skills of [this.#skills, this.changedSkills]) skills.set(getSkillKey(player, result), skill);
    this.seatRatings.set(`${match} ${player}`, { match, player, before, after });
    this.#revise({ ...result, date: ratingDate }, 'rating', player, () => after);
  }

  /** Returns the new skill of each seat. */
  #rateMatch({ players, counts, outcome }: MatchResult, skills: readonly Skill[]): readonly Skill[] {
    if (!counts.includes('rating')) return skills;
    const takesPart = (_: unknown, seat: Seat): boolean => players[seat] !== null;
    const rated = this.#rate(skills.filter(takesPart), outcome.ranks.filter(takesPart));
    return skills.map((skill, seat) => (players[seat] === null ? skill : (rated.shift() as Skill)));
  }

  #revise(
    result: MatchResult,
    kind: LeaderboardKind,
    player: string,
    revise: StandingRevision['revise'],
  ): void {
    const { match, game, preset, counts, date } = result;
    if (!counts.includes(kind) || !this.#rankedPlayers.has(player)) return;
    for (const period of [undefined, date]) {
      this.revisions.push({ board: getBoardKey({ game, preset, kind }, period), player, match, revise });
    }
  }

  #getSkill(player: string, result: MatchResult): PlayerSkill {
    const { game, preset } = result;
    return (
      this.#skills.get(getSkillKey(player, result)) ?? {
        player,
        game,
        preset,
        ...NEW_SKILL,
        matches: 0,
        history: [],
      }
    );
  }

  #indexGain(gain: ProvisionalGain): void {
    this.#gainsByOpponent.getOrInsertComputed(gain.opponent, () => new Set()).add(gain);
    if (!gain.held) this.#creditedByPlayer.getOrInsertComputed(gain.player, () => new Set()).add(gain);
  }

  #isConfirmed({ match, player }: ProvisionalGain): boolean {
    return this.#confirmedGains.has(`${match} ${player}`);
  }
}

/** Records a result in `newcomers`, and returns the players whom it establishes. */
export function updateNewcomers(
  newcomers: LedgerState['newcomers'],
  { players, outcome }: MatchResult,
): string[] {
  const winner = players.find((player, seat) => player !== null && outcome.winners.includes(seat));
  if (!winner || players.length === 1) return [];
  return players.filter((player, seat): player is string => {
    const lostTo = player === null ? undefined : newcomers.get(player);
    if (player === null || !lostTo) return false;
    const opponents = [...new Set([...lostTo, winner])];
    if (outcome.winners.includes(seat) || opponents.length >= ESTABLISHING_OPPONENT_COUNT)
      return newcomers.delete(player);
    if (opponents.length > lostTo.length) newcomers.set(player, opponents);
    return false;
  });
}

function getSkillKey(player: string, { game, preset }: { game: string; preset: string }): string {
  return `${player} ${game} ${preset}`;
}
