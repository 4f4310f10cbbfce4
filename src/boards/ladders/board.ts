import type { Seat } from '../../core/index.ts';
import type { Jump, LaddersEvent, LaddersGame, Leg } from '../../games/ladders/index.ts';
import type { Board, BoardSettings, Scene, Sound } from '../board.ts';
import { createHtml } from '../dom.ts';
import { easeInOut, lerp, prefersReducedMotion, runTween } from '../motion.ts';
import { mountBoard } from '../mount.ts';
import { shortenName } from '../names.ts';
import { Controls, type Dice, getRollingSeat } from './controls.ts';
import { buildJumpCurve, type Grid, getCellCenter } from './grid.ts';
import { CSS } from './style.ts';
import { Surface } from './surface.ts';
import { Tokens } from './tokens.ts';

export interface LaddersScene extends Scene<LaddersGame> {
  /** A number for each cell, drawn as a heat map: `analyze(options).visits`. */
  readonly heat?: readonly number[];
}

/** When this many scenes are queued, animation is cancelled and the latest scene is displayed. */
const MAX_QUEUED_SCENES = 24;

export function createLaddersBoard(
  element: HTMLElement,
  { onAction, onSound }: BoardSettings<LaddersGame> = {},
): Board<LaddersGame, LaddersScene> {
  const surface = new Surface(() => tokens.arrangeTokens(false));
  const tokens = new Tokens(surface);
  const controls = new Controls(onAction);
  const players = createHtml('ul', { class: 'spoken', 'aria-label': 'Positions' });
  const jumps = createHtml('p', { class: 'spoken' });
  const host = mountBoard(element, 'ladders', CSS, surface.element, controls.element, players, jumps);
  let latestScene: LaddersScene | undefined;
  /** The scenes that await animation. Index 0 is in progress. */
  let queue: LaddersScene[] = [];
  let animation = Promise.resolve();
  let abortController = new AbortController();

  function show(scene: LaddersScene): void {
    const isAnotherBoard = surface.show(host, scene.options, scene.heat);
    const isSameMatch = !isAnotherBoard && scene.view.positions.length === latestScene?.view.positions.length;
    const stepDelta = latestScene && isSameMatch ? scene.step - latestScene.step : Number.NaN;
    const isSameView = JSON.stringify(scene.view) === JSON.stringify(latestScene?.view);
    latestScene = scene;
    controls.updateButton(scene);
    players.replaceChildren(
      ...scene.view.positions.map((_, seat) => createHtml('li', {}, describeSeat(scene, seat))),
    );
    if (stepDelta === 0 && isSameView) {
      if (queue.length === 0) showTurn(scene);
    } else if (
      stepDelta === 1 &&
      queue.length < MAX_QUEUED_SCENES &&
      !prefersReducedMotion() &&
      !document.hidden
    ) {
      if (queue.push(scene) === 1) animation = animateQueue(abortController.signal);
    } else {
      cancelAnimations();
      if (stepDelta === 1 && getThrowingSeat(scene) !== undefined) onSound?.('roll');
      showFinalState(scene, false);
      showTurn(scene);
    }
  }

  async function animateQueue(signal: AbortSignal): Promise<void> {
    const playSound: AnimationContext['playSound'] = (name) => !signal.aborted && onSound?.(name);
    const context = { grid: surface.grid, tokens, dice: controls.dice, signal, getSpeed, playSound };
    while (queue.length > 0) {
      const [scene] = queue;
      const seat = getThrowingSeat(scene);
      if (seat !== undefined)
        controls.setStatus(
          seat,
          isOnlyLocalSeat(scene, seat) ? 'You roll' : `${shortenName(scene.names[seat])} rolls`,
          false,
        );
      tokens.updateMarks(undefined, scene.view.left);
      for (const event of scene.events) await animateEvent(event, context);
      if (signal.aborted) return;
      showFinalState(scene, true);
      queue.shift();
    }
    if (latestScene) showTurn(latestScene);
  }

  /** Animation speeds up with the queue length, except for the local player's most recent throw. */
  function getSpeed(): number {
    const ownThrowIndex = queue.findLastIndex((scene) => scene.seats.includes(getThrowingSeat(scene) ?? -1));
    return ownThrowIndex === 0 ? 1 : 1 + Math.max(0, queue.length - 1) * 0.6;
  }

  function showFinalState({ view, options }: LaddersScene, animate: boolean): void {
    tokens.setPositions(view.positions, animate);
    controls.dice.show(view.dice, options.dice);
    if (!animate) surface.scrollIntoView(getCellCenter(surface.grid, view.positions[view.turn]));
  }

  function showTurn(scene: LaddersScene): void {
    const { view, names, outcome, options } = scene;
    const seat = outcome ? undefined : view.turn;
    const mayRoll = getRollingSeat(scene) !== undefined;
    tokens.updateMarks(seat, view.left);
    if (seat === undefined) controls.setStatus(undefined, 'Game over', false);
    else
      controls.setStatus(
        seat,
        isOnlyLocalSeat(scene, seat) ? 'Your turn' : `${shortenName(names[seat])}’s turn`,
        mayRoll,
      );
    if (mayRoll && seat !== undefined)
      surface.scrollIntoView(getCellCenter(surface.grid, view.positions[seat]));
    jumps.textContent = [
      `The finish is cell ${options.cells}.`,
      ...surface.visibleJumps.map(describeJump),
    ].join(' ');
  }

  function cancelAnimations(): void {
    abortController.abort();
    abortController = new AbortController();
    queue = [];
  }

  return {
    show,
    async settled() {
      while (queue.length > 0) await animation;
    },
    destroy() {
      cancelAnimations();
      host.remove();
    },
  };
}

function describeJump({ kind, from, to, twoWay }: Jump): string {
  return `${kind === 'ladder' ? 'Ladder' : twoWay ? 'Two-way snake' : 'Snake'} from ${from} to ${to}.`;
}

function describeSeat({ view, names }: LaddersScene, seat: Seat): string {
  const cell = view.positions[seat];
  if (view.left.includes(seat)) return `${names[seat]} has left`;
  return `${names[seat]} ${cell === 0 ? 'has yet to enter' : `is on ${cell}`}`;
}

function getThrowingSeat({ events }: LaddersScene): Seat | undefined {
  return events.find((event) => event.type === 'throw')?.seat;
}

function isOnlyLocalSeat({ seats }: LaddersScene, seat: Seat): boolean {
  return seats.length === 1 && seats[0] === seat;
}

/** The dependencies of an event's animation. */
interface AnimationContext {
  readonly grid: Grid;
  readonly tokens: Tokens;
  readonly dice: Dice;
  readonly signal: AbortSignal;
  /** Returns the speed factor, where 1 is normal speed. It can change during a move. */
  getSpeed(): number;
  playSound(sound: Sound): void;
}

const ROLL_MS = 480;
const HOP_MS = 150;
const MAX_WALK_MS = 1500;
const PAUSE_MS = 140;
/** Only this many legs of a throw's path are animated. */
const MAX_ANIMATED_LEGS = 8;

async function animateEvent(event: LaddersEvent, context: AnimationContext): Promise<void> {
  if (event.type !== 'throw' && event.type !== 'bump') return;
  const { seat, from, to } = event;
  if (event.type === 'bump') {
    context.playSound('bump');
    await animateHop(context, seat, from, to, 450, 0.8);
  } else {
    context.playSound('roll');
    await runScaledTween(context, ROLL_MS, (progress) => context.dice.drawRollFrame(event.dice, progress));
    if (event.path.length === 0) await animateShake(context, seat, from);
    for (const leg of event.path.slice(0, MAX_ANIMATED_LEGS)) {
      await runScaledTween(context, PAUSE_MS);
      await animateLeg(context, seat, leg);
    }
  }
  if (!context.signal.aborted) context.tokens.placeOnCell(seat, to);
  await runScaledTween(context, PAUSE_MS);
}

function animateLeg(context: AnimationContext, seat: Seat, leg: Leg): Promise<void> {
  const { kind, from, to } = leg;
  if (kind === 'walk' || kind === 'bounce') return animateWalk(context, seat, leg);
  if (kind === 'return') return animateHop(context, seat, from, to, 500, 0.8);
  // A two-way snake's curve starts at its upper end, regardless of the direction of travel.
  const backward = kind === 'snake' && to > from;
  const curve = buildJumpCurve(context.grid, backward ? { kind, from: to, to: from } : { kind, from, to });
  context.playSound(to > from ? 'climb' : 'slide');
  return runScaledTween(context, Math.min(1300, 400 + curve.length * 110), (progress) => {
    const distance = easeInOut(backward ? 1 - progress : progress) * curve.length;
    const rung = kind === 'ladder' ? Math.abs(Math.sin(progress * Math.PI * 5)) * 0.07 : 0;
    context.tokens.moveToken(seat, curve.getPoint(distance), rung);
  });
}

async function animateWalk(context: AnimationContext, seat: Seat, { from, to }: Leg): Promise<void> {
  const step = Math.sign(to - from);
  const ms = Math.min(HOP_MS, MAX_WALK_MS / Math.abs(to - from));
  for (let cell = from; cell !== to; cell += step) {
    await animateHop(context, seat, cell, cell + step, ms, 0.25);
    context.playSound('step');
  }
}

function animateHop(
  context: AnimationContext,
  seat: Seat,
  from: number,
  to: number,
  ms: number,
  height: number,
): Promise<void> {
  const [start, end] = [getCellCenter(context.grid, from), getCellCenter(context.grid, to)];
  return runScaledTween(context, ms, (progress) => {
    const point = { x: lerp(start.x, end.x, progress), y: lerp(start.y, end.y, progress) };
    context.tokens.moveToken(seat, point, Math.sin(progress * Math.PI) * height);
  });
}

/** Shakes the token horizontally to indicate a blocked throw. */
function animateShake(context: AnimationContext, seat: Seat, cell: number): Promise<void> {
  if (cell === 0) return runScaledTween(context, 350);
  const { x, y } = getCellCenter(context.grid, cell);
  return runScaledTween(context, 350, (progress) =>
    context.tokens.moveToken(seat, { x: x + Math.sin(progress * Math.PI * 4) * 0.1, y }, 0),
  );
}

function runScaledTween(
  { getSpeed, signal }: AnimationContext,
  ms: number,
  drawFrame?: (progress: number) => void,
): Promise<void> {
  return runTween(ms / getSpeed(), signal, drawFrame);
}
