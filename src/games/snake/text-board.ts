import type { Span, TextBoard, TextColor, TextScene } from '../../core/index.ts';
import { describeCause } from './events.ts';
import { type Area, containsPoint, DIRECTIONS, type Direction, type Point } from './geometry.ts';
import type { SnakeVariant } from './rules.ts';
import type { FoodInView, SnakeView } from './view.ts';

type Scene = TextScene<SnakeVariant>;

export const snakeTextBoard: TextBoard<SnakeVariant> = {
  draw: drawScene,
  help: 'Steer with the arrow keys. A second player uses W, A, S and D.',
  parse: (text) => DIRECTIONS_BY_TEXT.get(text.trim().toLowerCase()),
  keys: [
    { up: 'up', left: 'left', down: 'down', right: 'right' },
    { w: 'up', a: 'left', s: 'down', d: 'right' },
  ],
};

const DIRECTIONS_BY_TEXT = new Map<string, Direction>(
  DIRECTIONS.flatMap((direction) => [
    [direction, direction],
    [direction[0], direction],
  ]),
);

// A cell is two characters wide, which makes it approximately square.
const FLOOR: Span = { text: '· ', color: 'gray' };
const HAZARD: Span = { text: '~~', color: 'magenta' };
const WALL: Span = { text: '██', color: 'gray' };
const HEADS: Readonly<Record<Direction, string>> = { up: '/\\', down: '\\/', left: '<:', right: ':>' };
const COLORS: readonly TextColor[] = ['green', 'cyan', 'yellow', 'magenta', 'blue', 'red', 'white', 'gray'];

function drawScene(scene: Scene): Span[][] {
  const { view } = scene;
  const status = view.snakes.map((_, seat) => drawStatusLine(scene, seat));
  const visible = getVisibleArea(scene, status.length + 2);
  const cells = drawCells(view, visible);
  // An edge is dotted if it wraps, or if it is only the edge of the viewport.
  const pickEdgeSymbol = (isBoardEdge: boolean, solid: string, dotted: string): string =>
    isBoardEdge && !view.wrap ? solid : dotted;
  const drawHorizontalEdge = (isBoardEdge: boolean): string =>
    pickEdgeSymbol(isBoardEdge, '─', '┄').repeat(visible.width * 2);
  const left = pickEdgeSymbol(visible.x === 0, '│', '┆');
  const right = pickEdgeSymbol(visible.x + visible.width === view.width, '│', '┆');
  return [
    [{ text: `┌${drawHorizontalEdge(visible.y === 0)}┐` }],
    ...cells.map((row) => [{ text: left }, ...row, { text: right }]),
    [{ text: `└${drawHorizontalEdge(visible.y + visible.height === view.height)}┘` }],
    ...status,
  ];
}

/** The largest area that fits the terminal, centred on the viewer's snake or else on a living one. */
function getVisibleArea({ view, seat, columns, rows }: Scene, reservedRowCount: number): Area {
  const own = seat === undefined ? undefined : view.snakes[seat];
  const followed = own?.alive ? own : (view.snakes.find(({ alive }) => alive) ?? own ?? view.snakes[0]);
  const [head] = followed.body;
  const width = clamp(Math.floor((columns - 2) / 2), 1, view.width);
  const height = clamp(rows - reservedRowCount, 1, view.height);
  const x = clamp(head.x - Math.floor(width / 2), 0, view.width - width);
  return { x, y: clamp(head.y - Math.floor(height / 2), 0, view.height - height), width, height };
}

function drawCells(view: SnakeView, visible: Area): Span[][] {
  const cells = Array.from({ length: visible.height }, () => new Array<Span>(visible.width).fill(FLOOR));
  const setCell = (point: Point, span: Span): void => {
    if (containsPoint(visible, point)) cells[point.y - visible.y][point.x - visible.x] = span;
  };
  for (const area of view.hazards) {
    const bottom = Math.min(area.y + area.height, visible.y + visible.height);
    for (let y = Math.max(area.y, visible.y); y < bottom; y++) {
      cells[y - visible.y].fill(
        HAZARD,
        ...[area.x, area.x + area.width].map((x) => Math.max(0, x - visible.x)),
      );
    }
  }
  for (const wall of view.walls) setCell(wall, WALL);
  view.portals.forEach((ends, index) => {
    for (const end of ends) setCell(end, { text: `@${(index + 1) % 10}`, color: 'blue', bold: true });
  });
  for (const item of view.food) setCell(item, getFoodSpan(item));
  // Draw snakes that died in this tick first, so that living snakes cover them.
  for (const alive of [false, true]) {
    view.snakes.forEach((snake, seat) => {
      if (snake.alive !== alive || (snake.death && snake.death.tick < view.tick)) return;
      for (const point of snake.body) setCell(point, getBodySpan(view, seat));
      setCell(snake.body[0], {
        ...getBodySpan(view, seat),
        text: alive ? HEADS[snake.heading] : 'XX',
        bold: true,
      });
    });
  }
  // Mark food outside the viewport on the nearest edge cell.
  for (const { x, y, points } of view.food) {
    const column = clamp(x - visible.x, 0, visible.width - 1);
    const row = cells[clamp(y - visible.y, 0, visible.height - 1)];
    if (points > 0 && row[column] === FLOOR) row[column] = { text: '? ', color: 'red' };
  }
  return cells;
}

function getFoodSpan({ kind, points }: FoodInView): Span {
  if (kind === 'normal') return { text: '()', color: 'red', bold: true };
  if (points < 0) return { text: '!!', color: 'magenta', bold: true };
  return { text: kind === 'bonus' ? '$$' : kind.slice(0, 2).padEnd(2), color: 'yellow', bold: true };
}

function getBodySpan({ snakes }: SnakeView, seat: number): Span {
  const text = snakes.length > 1 ? `${seat + 1}`.repeat(2) : '[]';
  return { text, color: 'black', background: COLORS[seat % COLORS.length] };
}

function drawStatusLine({ view, names }: Scene, seat: number): Span[] {
  const { score, length, health, death } = view.snakes[seat];
  const details = [`score ${score}`, `length ${length}`];
  if (death) details.push(describeCause(death.cause, names[death.by ?? seat]));
  else if (view.showHealth) details.push(`health ${health}`);
  return [
    getBodySpan(view, seat),
    { text: ` ${names[seat]}`, bold: true },
    { text: `  ${details.join(', ')}` },
  ];
}

function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(value, max));
}
