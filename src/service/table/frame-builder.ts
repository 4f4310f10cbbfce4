// Every frame about a table is built in this file, so it alone decides what hidden information a client gets.
import {
  filterVisibleEvents,
  type Ruleset,
  type Seat,
  Simulation,
  type Step,
  seeded,
} from '../../core/index.ts';
import { getRemainingTimes } from '../../local/clock.ts';
import { getChecksum, makeBriefOptions } from '../../protocol/brief-options.ts';
import { makeShortStep } from '../../protocol/compact-frames.ts';
import {
  DEFAULT_MOVE_TIMEOUT_MS,
  DEFAULT_RECONNECT_TIMEOUT_MS,
  type SeatInfo,
  type Sight,
  type SightFrame,
  type StepFrame,
  type TableFrame,
  type TableInfo,
} from '../../protocol/frames.ts';
import { isAutomatic } from './entry.ts';
import { getReconnectTimeoutMs, requiresClaim } from './reconnect-timers.ts';
import type { Subscriber } from './subscribers.ts';
import { getOccupantName, getScoring } from './summary.ts';
import { isPresent, type TableState } from './table-state.ts';

const samples = new WeakMap<Ruleset, Simulation>();
const setups = new WeakMap<Simulation, TableFrame['setup']>();

/** A set-up that no match uses, to show at a table that has no position of its own. */
export function getSampleSimulation(ruleset: Ruleset): Simulation {
  return samples.getOrInsertComputed(ruleset, () => Simulation.start(ruleset, { random: seeded(0) }));
}

/** A private rematch is not shown to a spectator who subscribed after the match ended. */
export function maySeeRematch({ log: { seating } }: TableState, { player, sawMatch }: Subscriber): boolean {
  return (
    seating.rematchId !== undefined &&
    (sawMatch || seating.settings.listed || seating.findSeat(player) !== undefined)
  );
}

export function buildInfo(state: TableState, showsRematch = false): TableInfo {
  const { log, tickLoop, scheduler, limits } = state;
  const { status, ruleset } = log;
  const { settings, seats, offers, rematchId } = log.seating;
  const { counts, isAborted } = getScoring(log);
  const reconnectTimeoutMs = getReconnectTimeoutMs(settings, limits.graceMs);
  // Clients abbreviate frames by phrases that depend on this order of keys.
  return {
    id: state.id,
    game: settings.game,
    gameVersion: settings.gameVersion,
    options: settings.open || status === 'over' ? settings.options : undefined,
    preset: settings.preset,
    status,
    players: seats.map((_, seat) => buildSeatInfo(state, seat)),
    host: settings.host,
    minSeats: ruleset.seatRange.min,
    realTime: ruleset.realTime,
    listed: settings.listed,
    rated: counts.includes('rating'),
    leaderboards: counts.length > 0 ? counts : undefined,
    aborted: isAborted || undefined,
    clock: settings.clock,
    reconnectTimeoutMs: reconnectTimeoutMs === DEFAULT_RECONNECT_TIMEOUT_MS ? undefined : reconnectTimeoutMs,
    onLeave: requiresClaim(settings) ? 'claim' : undefined,
    moveTimeoutMs: limits.moveTimeoutMs === DEFAULT_MOVE_TIMEOUT_MS ? undefined : limits.moveTimeoutMs,
    unreplayable: log.detachment && true,
    offers,
    countdownMs: tickLoop?.timer.getCountdownMs(scheduler.now()),
    paused: tickLoop?.isPaused || (status === 'playing' && scheduler.isInOutage) || undefined,
    next: showsRematch ? rematchId : undefined,
    ratingChanges: state.ratingChanges,
  };
}

/** The table without its position. An open game's options are left out: they came with the welcome frame. */
export function buildInfoFrame(state: TableState, showsRematch = false): TableFrame {
  const info = buildInfo(state, showsRematch);
  return {
    type: 'table',
    ...buildHeader(state),
    info: state.log.ruleset.open ? { ...info, options: undefined } : info,
  };
}

/** The table and its position, for a client that runs the rules. */
export function buildCheckpointFrame(state: TableState): TableFrame {
  return { ...buildInfoFrame(state), ...buildPosition(state) };
}

/** The table and its position, for a client that is sent views. */
export function buildViewFrame(state: TableState, seat: Seat | undefined): TableFrame {
  return { ...buildInfoFrame(state, seat !== undefined), sight: buildSight(state, seat) };
}

/** The first frame that a subscriber gets. */
export function buildWelcomeFrame(state: TableState, subscriber: Subscriber): TableFrame {
  const { seating, ruleset } = state.log;
  const frame = {
    type: 'table',
    ...buildHeader(state),
    info: buildInfo(state, maySeeRematch(state, subscriber)),
  } as const;
  if (!subscriber.runsRules)
    return { ...frame, sight: buildSight(state, seating.findSeat(subscriber.player)) };
  const briefOptions = makeBriefOptions(ruleset, frame.info.preset);
  const info = briefOptions ? { ...frame.info, options: undefined } : frame.info;
  return { ...frame, info, briefOptions, ...buildPosition(state) };
}

export function encodeStepFrame(state: TableState, step: Step): string {
  const shortFrame = state.log.clock ? undefined : makeShortStep(state.log.game, state.channel, step);
  return shortFrame ?? JSON.stringify({ type: 'step', ...buildHeader(state), step } satisfies StepFrame);
}

export function buildSightFrame(state: TableState, seat: Seat | undefined): SightFrame {
  return { type: 'sight', ...buildHeader(state), sight: buildSight(state, seat) };
}

function buildPosition({ log }: TableState): Pick<TableFrame, 'setup' | 'checkpoint'> {
  const simulation = log.simulation ?? getSampleSimulation(log.ruleset);
  if (simulation.step > 0) return { checkpoint: simulation.checkpoint() };
  return {
    setup: setups.getOrInsertComputed(simulation, () => [
      simulation.setupDraws,
      getChecksum(simulation.checkpoint().state),
    ]),
  };
}

function buildHeader({
  channel,
  log,
  scheduler,
}: TableState): Pick<TableFrame, 'channel' | 'seq' | 'timesMs'> {
  const timesMs = log.clock && getRemainingTimes(log.clock, log.simulation?.active ?? [], scheduler.now());
  return { channel, seq: log.entries.length, timesMs };
}

function buildSeatInfo(state: TableState, seat: Seat): SeatInfo | null {
  const { log, scheduler, reconnectTimers, players } = state;
  const occupant = log.seating.seats[seat];
  if (!occupant) return null;
  const forfeitsAt = reconnectTimers?.getDeadline(seat);
  const pausedMs = log.clock?.resumesAt ? log.clock.resumesAt[seat] - scheduler.now() : 0;
  return {
    id: occupant.player,
    name: getOccupantName(occupant, players),
    bot: isAutomatic(occupant),
    present: occupant.bot !== undefined || isPresent(state, seat),
    forfeitsInMs: forfeitsAt && Math.max(0, forfeitsAt - scheduler.now()),
    clockPausedMs: pausedMs > 0 ? pausedMs : undefined,
    forfeited: (log.status === 'playing' && log.simulation?.forfeited.includes(seat)) || undefined,
  };
}

function buildSight({ log }: TableState, seat: Seat | undefined): Sight {
  const { simulation } = log;
  if (!simulation) {
    const sample = getSampleSimulation(log.ruleset);
    return { step: 0, active: [], actions: [], view: sample.view(), events: [], tickMs: sample.tickMs };
  }
  const { step, active, outcome, tickMs } = simulation;
  const events = filterVisibleEvents(simulation.emitted, seat);
  return {
    step,
    active,
    actions: simulation.actions(seat),
    view: simulation.view(seat),
    events,
    outcome,
    tickMs,
  };
}
