import { Emitter } from '../../core/emitter.ts';
import type { Match } from '../../core/index.ts';
import type { LocalKit } from '../games/kit.ts';
import { MatchLog } from '../play/match-log.ts';
import { buildScene, type Player, type Session, type SessionScene } from '../play/session.ts';

const TURN_DELAY_MS = 700;

/** The session of a replay, which can seek to any step of the record. */
export class ReplaySession extends Emitter<{ change: undefined }> implements Session {
  readonly kit: LocalKit;
  readonly isAborted: boolean;
  readonly log: MatchLog;
  readonly countdownMs = 0;
  match: Match;
  scene!: SessionScene;
  speed = 1;
  isRunning = false;
  #hint: unknown;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(kit: LocalKit, match: Match, isAborted = false) {
    super();
    this.isAborted = isAborted;
    this.kit = kit;
    this.match = match;
    this.log = new MatchLog(kit.game);
    this.log.rebuildFromMatch(match);
    this.#emitChange();
  }

  getPlayer(): Player {
    return {};
  }

  async play(): Promise<void> {}

  /** Moves to `step` and pauses playback. */
  seek(step: number): void {
    this.isRunning = false;
    this.#moveTo(step);
  }

  togglePlayback(): void {
    const { step, length } = this.match;
    this.isRunning = !this.isRunning;
    this.#moveTo(this.isRunning && step === length ? 0 : step);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.#emitChange();
  }

  setHint(action: unknown): void {
    if (action === this.#hint) return;
    this.#hint = action;
    this.#emitChange();
  }

  /** Up to normal speed, the next step waits for the animation. At higher speeds, `#emitChange` schedules it. */
  onSceneDisplayed(): void {
    if (this.speed <= 1) this.#scheduleNextStep();
  }

  close(): void {
    this.isRunning = false;
    clearTimeout(this.#timer);
  }

  #scheduleNextStep(): void {
    if (!this.isRunning) return;
    this.#timer ??= setTimeout(
      () => this.#moveTo(this.match.step + 1),
      this.scene.tickMs ?? TURN_DELAY_MS / this.speed,
    );
  }

  #moveTo(requestedStep: number): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { step: from, length } = this.match;
    const step = Math.max(0, Math.min(length, requestedStep));
    this.match = this.match.at(step);
    if (step === from + 1)
      this.log.appendStep(step, this.match.eventsFor(), this.match.names, this.match.lastStep);
    else this.log.rebuildFromMatch(this.match);
    if (step !== from) this.#hint = undefined;
    if (step === length) this.isRunning = false;
    this.#emitChange();
  }

  #emitChange(): void {
    const scene = buildScene(this.match, []);
    this.scene = { ...scene, tickMs: scene.tickMs && scene.tickMs / this.speed, hint: this.#hint };
    if (this.speed > 1) this.#scheduleNextStep();
    this.emit('change', undefined);
  }
}
