import type { Seat } from '../../core/index.ts';
import type { FoodInView, Point, Size, SnakeView } from '../../games/snake/index.ts';
import { createHtml } from '../dom.ts';
import { prefersReducedMotion } from '../motion.ts';
import type { Animator, SnakeScene } from './animator.ts';
import { paintBackground, paintFood, paintHealthBar, paintNavigation, paintPortals } from './board-art.ts';
import { applyCamera, type Camera, createCamera, isVisible } from './camera.ts';
import { drawLabel, type PaintContext } from './painter.ts';
import type { Palette } from './palette.ts';
import { getHeadPoints, paintSnake } from './snake-art.ts';

export const BORDER_PX = 6;

/**
 * Renders to two stacked canvases: the background, repainted only when it changes, and the moving foreground. A
 * scrolling background changes on every frame, so it is then cheaper to paint both on one canvas.
 */
export class Renderer {
  readonly #background = createHtml('canvas');
  readonly #foreground = createHtml('canvas');
  readonly element = createHtml('div', { class: 'screen', role: 'img' }, this.#background, this.#foreground);
  #lastFrame: { view: SnakeView; camera: Camera; palette: Palette } | undefined;

  paint(animator: Animator, container: Size, palette: Palette, now: number): void {
    const { view } = animator.scene;
    const innerSize = { width: container.width - 2 * BORDER_PX, height: container.height - 2 * BORDER_PX };
    if (innerSize.width <= 0 || innerSize.height <= 0) return;
    const camera = createCamera(view, innerSize, devicePixelRatio, getCameraFocus(animator, now));
    const reducedMotion = prefersReducedMotion();
    const createPainter = (canvas: HTMLCanvasElement): PaintContext => {
      const context = prepareCanvas(canvas, camera);
      return { context, camera, palette, now, reducedMotion };
    };
    const lastFrame = this.#lastFrame;
    this.#lastFrame = { view, camera, palette };
    const isSameShape =
      lastFrame && areListsEqual([{ ...lastFrame.camera, x: camera.x, y: camera.y }], [camera]);
    if (!isSameShape) {
      this.element.style.width = `${(camera.width * camera.cellPx) / devicePixelRatio}px`;
      this.element.style.height = `${(camera.height * camera.cellPx) / devicePixelRatio}px`;
      this.#background.hidden = camera.isScrolling;
    }
    const painter = createPainter(this.#foreground);
    if (camera.isScrolling) paintBackground(painter, view);
    else if (!isSameShape || lastFrame.palette !== palette || !hasSameBackground(lastFrame.view, view))
      paintBackground(createPainter(this.#background), view);
    paintFrame(painter, animator);
  }
}

function prepareCanvas(canvas: HTMLCanvasElement, camera: Camera): CanvasRenderingContext2D {
  const [width, height] = [camera.width * camera.cellPx, camera.height * camera.cellPx];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.resetTransform();
  // When scrolling, the background overwrites the previous frame.
  if (!camera.isScrolling) context.clearRect(0, 0, width, height);
  context.lineCap = 'round';
  context.lineJoin = 'round';
  applyCamera(context, camera);
  return context;
}

function hasSameBackground(a: SnakeView, b: SnakeView): boolean {
  return areListsEqual(a.walls, b.walls) && areListsEqual(a.hazards, b.hazards);
}

/** Compares the items shallowly. */
function areListsEqual<Item extends object>(a: readonly Item[], b: readonly Item[]): boolean {
  const isItemEqual = (item: Item, index: number): boolean =>
    (Object.keys(item) as (keyof Item)[]).every((key) => item[key] === b[index][key]);
  return a === b || (a.length === b.length && a.every(isItemEqual));
}

/** Names are shown for this many ticks at the start, so that players can find their snakes. */
const NAME_LABEL_TICKS = 14;
const MAX_NAME_LENGTH = 12;
const MIN_NAME_PX = 12;

/** Paints everything except the static background. */
function paintFrame(painter: PaintContext, animator: Animator): void {
  const { context, camera, now } = painter;
  const { view, seats } = animator.scene;
  const tick = animator.getDisplayedTick(now);
  const paintEffects = (isBelowSnakes: boolean): void => {
    for (const effect of animator.effects) {
      const progress = (now - effect.start) / effect.ms;
      if (progress >= 0 && progress < 1 && Boolean(effect.isBelowSnakes) === isBelowSnakes)
        effect.paint(painter, progress);
    }
  };
  for (const food of view.food) if (isVisible(camera, food.x, food.y)) paintFood(painter, food, tick);
  paintEffects(true);
  const appearances = animator.motions
    .map((motion, seat) => ({
      seat,
      snake: motion.snake,
      pose: motion.getPose(now),
      isHighlighted: seats.includes(seat) && seats.length < view.snakes.length,
      isDead: !view.snakes[seat].alive,
      food: findNearestFood(view.food, motion.snake.body[0]),
    }))
    .sort((a, b) => Number(a.isHighlighted) - Number(b.isHighlighted));
  for (const appearance of appearances) {
    context.globalAlpha = animator.getOpacity(appearance.seat, now);
    if (context.globalAlpha > 0) paintSnake(painter, appearance);
  }
  context.globalAlpha = 1;
  paintPortals(painter, view);
  for (const { seat, pose, isDead } of appearances) {
    const [head] = getHeadPoints(pose);
    if (isDead || !isVisible(camera, head.x, head.y)) continue;
    if (view.showHealth) paintHealthBar(painter, head, view.snakes[seat].health);
    if (view.snakes.length > 1 && tick < NAME_LABEL_TICKS)
      paintName(painter, animator.scene, seat, head, NAME_LABEL_TICKS - tick);
  }
  paintEffects(false);
  if (camera.isScrolling)
    paintNavigation(painter, view, findNearestFood(view.food, getCameraFocus(animator, now)));
}

/** The point that a scrolling camera follows: the head of a local snake while one is visible, otherwise of another. */
function getCameraFocus(animator: Animator, now: number): Point {
  const { view, seats } = animator.scene;
  const isSnakeVisible = (seat: Seat): boolean => animator.getOpacity(seat, now) > 0;
  const seat = [...seats, ...view.snakes.keys()].find(isSnakeVisible) ?? 0;
  return getHeadPoints(animator.motions[seat].getPose(now))[0];
}

function paintName(
  painter: PaintContext,
  { seats, names, view }: SnakeScene,
  seat: Seat,
  head: Point,
  remainingTicks: number,
): void {
  const { context, camera, palette } = painter;
  const isOwnSnake = seats.length === 1 && seats[0] === seat;
  const letters = [...(isOwnSnake ? 'You' : (names[seat] ?? ''))];
  const name =
    letters.length > MAX_NAME_LENGTH
      ? `${letters.slice(0, MAX_NAME_LENGTH - 1).join('')}…`
      : letters.join('');
  const keys = seats.length === 2 ? [' · WASD', ' · arrows'][seats.indexOf(seat)] : undefined;
  const size = Math.max(0.5, (MIN_NAME_PX * devicePixelRatio) / camera.cellPx) * (isOwnSnake ? 1.35 : 1);
  const offsetY = 0.65 + size / 2 + (view.showHealth ? 0.25 : 0);
  const isBelow = view.snakes[seat].heading === 'down' || head.y - offsetY < camera.y - 0.3;
  const y = head.y + (isBelow ? offsetY : -offsetY);
  context.globalAlpha = Math.min(1, remainingTicks / 3);
  drawLabel(painter, name + (keys ?? ''), { x: head.x, y }, size, palette.ink, palette.panel);
  context.globalAlpha = 1;
}

function findNearestFood(food: readonly FoodInView[], { x, y }: Point): FoodInView | undefined {
  let nearest: FoodInView | undefined;
  let minDistance = Number.POSITIVE_INFINITY;
  for (const item of food) {
    const distance = Math.abs(item.x - x) + Math.abs(item.y - y);
    if (item.points >= 0 && distance < minDistance) [nearest, minDistance] = [item, distance];
  }
  return nearest;
}
