import type { Point } from '../../games/snake/index.ts';
import { createHtml } from '../dom.ts';
import type { Camera } from './camera.ts';
import type { Palette } from './palette.ts';

/** The drawing state for one frame. The canvas context's unit is one cell. */
export interface PaintContext {
  readonly context: CanvasRenderingContext2D;
  readonly camera: Camera;
  readonly palette: Palette;
  readonly now: number;
  /** Whether to omit decorative animation. */
  readonly reducedMotion: boolean;
}

export const TAU = 2 * Math.PI;
/** Text is drawn at this size and then scaled, because browsers round very small font sizes. */
const FONT_PX = 20;

const pathCache = new Map<string, Path2D>();

export function fillPath({ context }: PaintContext, data: string, color: string): void {
  let path = pathCache.get(data);
  if (!path) {
    path = new Path2D(data);
    pathCache.set(data, path);
  }
  context.fillStyle = color;
  context.fill(path);
}

export function fillCircle(
  { context }: PaintContext,
  x: number,
  y: number,
  radius: number,
  color: string,
): void {
  context.fillStyle = color;
  context.beginPath();
  context.arc(x, y, radius, 0, TAU);
  context.fill();
}

export function strokePath({ context }: PaintContext, width: number, color: string): void {
  context.lineWidth = width;
  context.strokeStyle = color;
  context.stroke();
}

/** Calls `paint` with the origin moved to a point and scaled by `scale`, then restores the context. */
export function paintAt({ context }: PaintContext, { x, y }: Point, scale: number, paint: () => void): void {
  context.save();
  context.translate(x, y);
  context.scale(scale, scale);
  paint();
  context.restore();
}

/** Draws outlined text centred on `position` and clamped to the viewport. `size` is in cells. */
export function drawLabel(
  painter: PaintContext,
  text: string,
  position: Point,
  size: number,
  color: string,
  outlineColor: string,
): void {
  const { context, palette, camera } = painter;
  context.font = `800 ${FONT_PX}px ${palette.font}`;
  const halfWidth = (context.measureText(text).width / FONT_PX / 2) * size + 0.1;
  const x = Math.max(
    camera.x - 0.5 + halfWidth,
    Math.min(camera.x + camera.width - 0.5 - halfWidth, position.x),
  );
  paintAt(painter, { x, y: Math.max(camera.y - 0.5 + size * 0.6, position.y) }, size / FONT_PX, () => {
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    context.lineWidth = FONT_PX / 4;
    context.strokeStyle = outlineColor;
    context.strokeText(text, 0, 0);
    context.fillStyle = color;
    context.fillText(text, 0, 0);
  });
}

/** Keyed by colour and path. Each entry holds only the most recently requested size. */
const spriteCache = new Map<string, { radius: number; canvas: HTMLCanvasElement }>();

/**
 * Returns a function that draws a cached bitmap of a shape. For a shape drawn hundreds of times per frame, a
 * pixel-aligned copy is much cheaper than a fill. `data` is SVG path data from -1 to 1, and `scale` is in cells.
 */
export function createSpritePainter(
  painter: PaintContext,
  data: string,
  scale: number,
  color: string,
): (x: number, y: number) => void {
  const { context, camera } = painter;
  const { cellPx } = camera;
  const sprite = getSprite(painter, data, scale * cellPx, color);
  const side = sprite.width / cellPx;
  const alignCorner = (centre: number): number =>
    Math.round((centre + 0.5 - side / 2) * cellPx) / cellPx - 0.5;
  return (x, y) => context.drawImage(sprite, alignCorner(x), alignCorner(y), side, side);
}

function getSprite(painter: PaintContext, data: string, radius: number, color: string): HTMLCanvasElement {
  const cached = spriteCache.get(color + data);
  if (cached?.radius === radius) return cached.canvas;
  // The side has the same parity as the cell size, so that the sprite can be centred exactly in a cell.
  const side = 2 * Math.ceil(radius) + (painter.camera.cellPx % 2);
  const canvas = Object.assign(createHtml('canvas'), { width: side, height: side });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.setTransform(radius, 0, 0, radius, side / 2, side / 2);
  fillPath({ ...painter, context }, data, color);
  spriteCache.set(color + data, { radius, canvas });
  return canvas;
}
