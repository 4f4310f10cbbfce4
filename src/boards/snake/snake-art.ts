import type { Seat } from '../../core/index.ts';
import type { Point, SnakeInView } from '../../games/snake/index.ts';
import { clamp, lerp } from '../motion.ts';
import { seatStyle } from '../seats.ts';
import { type Camera, isVisible } from './camera.ts';
import {
  createSpritePainter,
  fillCircle,
  fillPath,
  type PaintContext,
  paintAt,
  strokePath,
  TAU,
} from './painter.ts';
import type { Line, Pose } from './snake-motion.ts';

interface SnakeAppearance {
  readonly seat: Seat;
  readonly snake: SnakeInView;
  readonly pose: Pose;
  /** Whether it has a bright outline, which marks a local snake among others. */
  readonly isHighlighted: boolean;
  /** Whether its death is confirmed, not only predicted. */
  readonly isDead: boolean;
  readonly food: Point | undefined;
}

const MARK_GAP = 1.5;
const MARK_SIZE = 0.3;
const MARK_COLOR = '#ffffffc4';
const DARK = '#1f1a14';

export function paintSnake(painter: PaintContext, appearance: SnakeAppearance): void {
  const { pose, seat, isHighlighted, isDead } = appearance;
  const { context, camera, palette } = painter;
  const heads = getHeadPoints(pose);
  const trunk = buildTrunkPath(camera, pose);
  const paintLayer = (extraWidth: number, paint: string): void => {
    context.strokeStyle = context.fillStyle = paint;
    context.lineWidth = BODY_WIDTH + extraWidth;
    context.stroke(trunk);
    context.fill(buildEndsPath(pose, extraWidth / 2));
  };
  if (isHighlighted && !isDead) paintLayer(0.3, '#fff');
  paintLayer(0.09, isHighlighted ? DARK : palette.outline);
  paintLayer(0, palette.seats[seat % palette.seats.length]);
  paintMarks(painter, appearance);
  for (const head of heads) paintAt(painter, head, 1, () => paintFace(painter, appearance, head));
}

/** Repeats the seat's symbol along the body. */
function paintMarks(painter: PaintContext, { pose, seat }: SnakeAppearance): void {
  const { mark } = seatStyle(seat);
  const drawSprite = createSpritePainter(painter, mark, BODY_WIDTH * MARK_SIZE, MARK_COLOR);
  let position = pose.head + NECK_LENGTH;
  const paint = (x: number, y: number): void => {
    if (!isVisible(painter.camera, x, y)) return;
    const bodyWidth = getBodyWidth(pose, position);
    if (bodyWidth === BODY_WIDTH) drawSprite(x, y);
    else paintAt(painter, { x, y }, bodyWidth * MARK_SIZE, () => fillPath(painter, mark, MARK_COLOR));
  };
  for (; position < pose.tail - 0.2; position += MARK_GAP) pose.trail.forEachLine(position, position, paint);
}

function paintFace(painter: PaintContext, { pose, isDead, food, seat }: SnakeAppearance, head: Point): void {
  const { context, now, reducedMotion } = painter;
  const gazeAngle = food ? Math.atan2(food.y - head.y, food.x - head.x) - pose.angle : 0;
  const isNearFood =
    food !== undefined && Math.hypot(food.x - head.x, food.y - head.y) < 2.2 && Math.cos(gazeAngle) > 0.7;
  context.rotate(pose.angle);
  if (!isDead && isNearFood) {
    fillPath(painter, 'M.2-.2Q.42-.26.45 0Q.42.26.2.2Q.28 0 .2-.2z', '#4a0f1c');
  } else if (
    !isDead &&
    !reducedMotion &&
    getHeadPoints(pose).length === 1 &&
    (now + seat * 700) % 2600 < 320
  ) {
    fillPath(painter, 'M.4-.035H.62L.76-.13L.68 0L.76.13L.62.035H.4z', '#e01e48');
  }
  for (const y of [-0.22, 0.22]) {
    fillCircle(painter, 0, y, 0.21, DARK);
    fillCircle(painter, 0, y, 0.18, '#fff');
    if (isDead) {
      context.beginPath();
      for (const slant of [-0.09, 0.09]) {
        context.moveTo(-0.09, y + slant);
        context.lineTo(0.09, y - slant);
      }
      strokePath(painter, 0.06, DARK);
    } else fillCircle(painter, Math.cos(gazeAngle) * 0.07, y + Math.sin(gazeAngle) * 0.07, 0.1, DARK);
  }
}

/**
 * All in cells. The neck is the section that bends towards an offset head. The taper is the narrowing end of the
 * tail.
 */
const BODY_WIDTH = 0.7;
const NECK_LENGTH = 1;
const TAPER_LENGTH = 5;
const TIP_WIDTH = 0.3;
const HEAD_RADIUS = 0.42;

/** One point, or two while the head crosses an edge or a portal. */
export function getHeadPoints({ trail, head, drift }: Pose): Point[] {
  return trail.getPoints(head).map(({ x, y }) => ({ x: x + drift.x, y: y + drift.y }));
}

/** The path to stroke at full body width. It has vertices only at turns. */
function buildTrunkPath(camera: Camera, pose: Pose): Path2D {
  const { trail, head, drift } = pose;
  const { neckEnd, taperStart } = getSections(pose);
  const path = new Path2D();
  const getDriftWeight = (position: number): number => Math.max(0, 1 - (position - head) / NECK_LENGTH);
  forEachLink(head, neckEnd, (from, to) =>
    trail.forEachLine(from, to, (x0, y0, x1, y1) => {
      path.moveTo(x0 + drift.x * getDriftWeight(from), y0 + drift.y * getDriftWeight(from));
      path.lineTo(x1 + drift.x * getDriftWeight(to), y1 + drift.y * getDriftWeight(to));
    }),
  );
  if (taperStart === neckEnd) return path;
  let last: Line | undefined;
  trail.forEachLine(neckEnd, taperStart, (x0, y0, x1, y1) => {
    if (!isVisible(camera, x0, y0)) return;
    const isConnected = last?.[2] === x0 && last[3] === y0;
    if (last && !(isConnected && (last[0] === x1 || last[1] === y1))) path.lineTo(last[2], last[3]);
    if (!isConnected) path.moveTo(x0, y0);
    last = [x0, y0, x1, y1];
  });
  if (last) path.lineTo(last[2], last[3]);
  return path;
}

/** The head and the tapered tail as a path to fill, expanded by `margin` on all sides. */
function buildEndsPath(pose: Pose, margin: number): Path2D {
  const path = new Path2D();
  forEachLink(getSections(pose).taperStart, pose.tail, (from, to) =>
    pose.trail.forEachLine(from, to, (x0, y0, x1, y1) => {
      const angle = Math.atan2(y1 - y0, x1 - x0) + TAU / 4;
      const radius = getBodyWidth(pose, from) / 2 + margin;
      path.moveTo(x0 + Math.cos(angle) * radius, y0 + Math.sin(angle) * radius);
      path.arc(x0, y0, radius, angle, angle + TAU / 2);
      path.arc(x1, y1, getBodyWidth(pose, to) / 2 + margin, angle + TAU / 2, angle + TAU);
    }),
  );
  for (const { x, y } of getHeadPoints(pose)) {
    path.moveTo(x + HEAD_RADIUS + margin, y);
    path.arc(x, y, HEAD_RADIUS + margin, 0, TAU);
  }
  return path;
}

function getBodyWidth({ head, tail }: Pose, position: number): number {
  const taper = clamp(tail - head - NECK_LENGTH, 1, TAPER_LENGTH);
  const tip = lerp(BODY_WIDTH, TIP_WIDTH, Math.min(1, 0.4 + taper / TAPER_LENGTH));
  return lerp(BODY_WIDTH, tip, clamp(1 - (tail - position) / taper, 0, 1) ** 1.5);
}

function getSections({ head, tail }: Pose): { neckEnd: number; taperStart: number } {
  const neckEnd = Math.min(tail, head + NECK_LENGTH);
  return { neckEnd, taperStart: Math.max(neckEnd, tail - TAPER_LENGTH) };
}

/** Splits a section of a trail at each cell centre, where it may turn. */
function forEachLink(start: number, end: number, visit: (from: number, to: number) => void): void {
  for (let from = start; from < end; from = Math.floor(from) + 1)
    visit(from, Math.min(end, Math.floor(from) + 1));
}
