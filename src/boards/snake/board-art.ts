import type { FoodInView, Point, SnakeView } from '../../games/snake/index.ts';
import { hashToHue } from '../hue.ts';
import { clamp } from '../motion.ts';
import { isVisible } from './camera.ts';
import { drawLabel, fillCircle, fillPath, type PaintContext, paintAt, strokePath, TAU } from './painter.ts';

/** Paints the static background: the field, hazards and walls. */
export function paintBackground(painter: PaintContext, view: SnakeView): void {
  const { context, camera, palette } = painter;
  const [left, top] = [Math.floor(camera.x), Math.floor(camera.y)];
  const [right, bottom] = [left + camera.width + 1, top + camera.height + 1];
  context.fillStyle = palette.field;
  context.fillRect(left - 0.5, top - 0.5, right - left, bottom - top);
  context.fillStyle = palette.checker;
  for (let y = top; y < bottom; y++) {
    for (let x = left + ((left + y) % 2); x < right; x += 2) context.fillRect(x - 0.5, y - 0.5, 1, 1);
  }

  context.fillStyle = palette.hazard;
  context.globalAlpha = 0.22;
  context.beginPath();
  for (const area of view.hazards) {
    for (let y = Math.max(top, area.y); y < Math.min(bottom, area.y + area.height); y++) {
      for (let x = Math.max(left, area.x); x < Math.min(right, area.x + area.width); x++) {
        context.fillRect(x - 0.5, y - 0.5, 1, 1);
        context.moveTo(x - 0.5, y + 0.5);
        context.lineTo(x + 0.5, y - 0.5);
      }
    }
  }
  context.globalAlpha = 0.45;
  strokePath(painter, 0.1, palette.hazard);
  context.globalAlpha = 1;

  const walls = view.walls.filter(({ x, y }) => isVisible(camera, x, y));
  const layers = [
    [palette.wall, -0.5, -0.5, 1, 1],
    ['#ffffff2b', -0.44, -0.44, 0.88, 0.38],
    ['#ffffff17', -0.5, 0.06, 0.44, 0.38],
    ['#ffffff17', 0.06, 0.06, 0.44, 0.38],
  ] as const;
  for (const [color, dx, dy, width, height] of layers) {
    context.fillStyle = color;
    for (const { x, y } of walls) context.fillRect(x + dx, y + dy, width, height);
  }
}

/** Painted above the snakes, which disappear into them. Both ends of a portal have the same colour and number. */
export function paintPortals(painter: PaintContext, { portals }: SnakeView): void {
  const { context, camera, now, reducedMotion } = painter;
  portals.forEach((ends, index) => {
    const color = `hsl(${195 + index * 97} 90% 66%)`;
    for (const { x, y } of ends) {
      if (!isVisible(camera, x, y)) continue;
      fillCircle(painter, x, y, 0.54, '#1d1838');
      for (let arm = 0; arm < 3; arm++) {
        const angle = (reducedMotion ? 0 : now / 400) + (arm * TAU) / 3;
        context.beginPath();
        context.arc(x, y, 0.42, angle, angle + 1.4);
        strokePath(painter, 0.11, color);
      }
      drawLabel(painter, String(index + 1), { x, y: y + 0.03 }, 0.48, color, '#1d1838');
    }
  });
}

const STAR = 'M0-.46L.14-.17L.45-.13L.23.09L.28.4L0 .25L-.28.4L-.23.09L-.45-.13L-.14-.17z';
const GEM = 'M0-.44L.39-.22V.22L0 .44L-.39.22V-.22z';

/** `tick` is fractional, so that new food scales in and the expiry ring shrinks smoothly. */
export function paintFood(painter: PaintContext, food: FoodInView, tick: number): void {
  const { context, palette, reducedMotion } = painter;
  const { spawned, expires } = food;
  const size = reducedMotion || spawned === 0 ? 1 : clamp(tick - spawned + 1, 0.01, 1);
  if (expires !== null) {
    const remaining = clamp((expires - tick) / Math.max(1, expires - spawned), 0, 1);
    context.beginPath();
    context.arc(food.x, food.y, 0.47, -TAU / 4, -TAU / 4 + remaining * TAU);
    strokePath(painter, 0.07, palette.ink);
  }
  paintFoodIcon(painter, food, size * (expires === null ? 1.05 : 0.86));
}

/** Each built-in kind has its own shape. A custom kind is a gem with its initial. */
export function paintFoodIcon(
  painter: PaintContext,
  food: Pick<FoodInView, 'x' | 'y' | 'kind'>,
  size: number,
): void {
  const paint = FOOD_PAINTERS.get(food.kind);
  if (paint) {
    paintAt(painter, food, size, () => paint(painter));
    return;
  }
  const dark = `hsl(${hashToHue(food.kind)} 70% 24%)`;
  paintAt(painter, food, size * 1.12, () => fillPath(painter, GEM, dark));
  paintAt(painter, food, size * 0.94, () => fillPath(painter, GEM, `hsl(${hashToHue(food.kind)} 75% 58%)`));
  drawLabel(painter, [...food.kind.toUpperCase()][0] ?? '', food, size * 0.48, '#fff', dark);
}

const FOOD_PAINTERS = new Map([
  ['normal', paintApple],
  ['bonus', paintStar],
  ['poison', paintSkull],
]);

function paintApple(painter: PaintContext): void {
  fillPath(painter, 'M-.3.38a.3.09 0 1 0 .6 0a.3.09 0 1 0-.6 0', '#0002');
  fillPath(painter, 'M-.03-.2L-.08-.42L0-.44L.04-.2z', '#6b4420');
  fillPath(painter, 'M0-.24C.42-.46.56.2.16.39Q0 .35-.16.39C-.56.2-.42-.46 0-.24z', '#e8321f');
  fillPath(painter, 'M.02-.3Q.08-.52.32-.46Q.26-.26.02-.3z', '#2f9138');
  fillCircle(painter, -0.17, -0.08, 0.075, '#fff9');
}

function paintStar(painter: PaintContext): void {
  paintAt(painter, { x: 0, y: 0 }, 1.14, () => fillPath(painter, STAR, '#8a5200'));
  paintAt(painter, { x: 0, y: 0 }, 0.9, () => fillPath(painter, STAR, '#ffd12e'));
}

function paintSkull(painter: PaintContext): void {
  fillCircle(painter, 0, 0, 0.44, '#6a2c9c');
  fillCircle(painter, 0, -0.05, 0.27, '#fff');
  fillPath(painter, 'M-.15.1H.15V.31H.07V.23H.04V.31H-.04V.23H-.07V.31H-.15z', '#fff');
  for (const x of [-0.11, 0.11]) fillCircle(painter, x, -0.03, 0.075, '#2a0f42');
}

const FULL_HEALTH = 100;
const LOW_HEALTH = 25;
const MINIMAP_CELLS = 3.5;
const MAX_MINIMAP_FOOD = 50;

export function paintHealthBar({ context, camera }: PaintContext, head: Point, health: number): void {
  const top = head.y - 0.8 < camera.y - 0.5 ? head.y + 0.58 : head.y - 0.8;
  context.fillStyle = '#1f1a14';
  context.fillRect(head.x - 0.48, top, 0.96, 0.2);
  context.fillStyle = health > LOW_HEALTH ? '#a5f078' : '#ff8a70';
  context.fillRect(head.x - 0.44, top + 0.04, 0.88 * clamp(health / FULL_HEALTH, 0, 1), 0.12);
}

/** For a scrolling board: paints a minimap, and an arrow at the edge that points to `food` if it is off screen. */
export function paintNavigation(
  painter: PaintContext,
  view: SnakeView,
  food: SnakeView['food'][number] | undefined,
): void {
  const { context, camera, palette } = painter;
  const scale = MINIMAP_CELLS / Math.max(view.width, view.height);
  const corner = { x: camera.x + camera.width - 0.8 - view.width * scale, y: camera.y - 0.2 };
  paintAt(painter, corner, 1, () => {
    context.fillStyle = '#1f1a14a0';
    context.fillRect(-0.1, -0.1, view.width * scale + 0.2, view.height * scale + 0.2);
    context.fillStyle = '#fff4';
    context.fillRect(camera.x * scale, camera.y * scale, camera.width * scale, camera.height * scale);
    for (const { x, y } of view.food.slice(0, MAX_MINIMAP_FOOD))
      fillCircle(painter, x * scale, y * scale, 0.07, '#ffd12e');
    view.snakes.forEach(({ alive, body: [{ x, y }] }, seat) => {
      if (!alive) return;
      fillCircle(painter, x * scale, y * scale, 0.17, '#fff');
      fillCircle(painter, x * scale, y * scale, 0.12, palette.seats[seat % palette.seats.length]);
    });
  });
  if (!food) return;
  const [halfWidth, halfHeight] = [camera.width / 2, camera.height / 2];
  const middle = { x: camera.x - 0.5 + halfWidth, y: camera.y - 0.5 + halfHeight };
  const [dx, dy] = [food.x - middle.x, food.y - middle.y];
  if (Math.abs(dx) < halfWidth && Math.abs(dy) < halfHeight) return;
  const fraction = Math.min((halfWidth - 1) / Math.abs(dx), (halfHeight - 1) / Math.abs(dy));
  const position = { x: middle.x + dx * fraction, y: middle.y + dy * fraction };
  paintAt(painter, position, 1, () => {
    context.rotate(Math.atan2(dy, dx));
    fillPath(painter, 'M.35-.4L.95 0L.35.4z', palette.ink);
    fillCircle(painter, 0, 0, 0.52, palette.panel);
  });
  paintFoodIcon(painter, { ...position, kind: food.kind }, 0.75);
}
