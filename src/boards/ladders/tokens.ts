import type { Seat } from '../../core/index.ts';
import { createSvg } from '../dom.ts';
import { getSeatColor, seatStyle } from '../seats.ts';
import { getCellCenter, type Point } from './grid.ts';
import type { Surface } from './surface.ts';

/** The players' tokens. Tokens on the same cell are scaled down and arranged in a circle. */
export class Tokens {
  readonly #surface: Surface;
  #tokens: SVGGElement[] = [];
  #positions: readonly number[] = [];
  #movingSeat: Seat | undefined;

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  /** Positions every token on its cell, with a CSS transition if `animate` is true. */
  setPositions(positions: readonly number[], animate: boolean): void {
    if (positions.length !== this.#tokens.length) {
      this.#tokens = positions.map((_, seat) => drawToken(seat));
      this.#surface.overlay.replaceChildren(...this.#tokens);
    }
    this.#positions = positions;
    this.#movingSeat = undefined;
    this.arrangeTokens(animate);
  }

  /** Moves one token to `point`, in front of the others. `lift` is its height above the board, in cells. */
  moveToken(seat: Seat, point: Point, lift: number): void {
    if (this.#movingSeat !== seat) {
      this.#movingSeat = seat;
      this.#bringToFront(seat);
      this.arrangeTokens(true);
    }
    this.#surface.scrollIntoView(point);
    this.#setTransform(seat, { x: point.x, y: point.y - lift }, 1 + lift * 0.6, false);
  }

  placeOnCell(seat: Seat, cell: number): void {
    this.setPositions(this.#positions.with(seat, cell), true);
  }

  updateMarks(active: Seat | undefined, left: readonly Seat[]): void {
    this.#tokens.forEach((token, seat) => {
      token.classList.toggle('active', seat === active);
      token.classList.toggle('left', left.includes(seat));
    });
    if (active !== undefined) this.#bringToFront(active);
  }

  arrangeTokens(animate: boolean): void {
    const { grid } = this.#surface;
    const stationarySeats = this.#positions
      .map((_, seat) => seat)
      .filter((seat) => seat !== this.#movingSeat);
    for (const seat of stationarySeats) {
      const cell = this.#positions[seat];
      const { x, y } = getCellCenter(grid, cell);
      const seatsOnCell = stationarySeats.filter((other) => this.#positions[other] === cell);
      const angle = Math.PI * (0.75 + (2 * seatsOnCell.indexOf(seat)) / seatsOnCell.length);
      const radius = seatsOnCell.length === 1 ? 0 : 0.15 + seatsOnCell.length * 0.022;
      const scale = seatsOnCell.length === 1 ? 1 : 0.92 - seatsOnCell.length * 0.05;
      const gap = Math.min(0.8, (grid.columns - 1.6) / this.#positions.length);
      if (cell === 0) this.#setTransform(seat, { x: x + seat * gap, y }, 1, animate);
      else
        this.#setTransform(
          seat,
          { x: x + Math.cos(angle) * radius, y: y + Math.sin(angle) * radius },
          scale,
          animate,
        );
      this.#tokens[seat].dataset.cell = String(cell);
    }
  }

  #bringToFront(seat: Seat): void {
    const token = this.#tokens[seat];
    if (token.nextSibling) this.#surface.overlay.append(token);
  }

  #setTransform(seat: Seat, { x, y }: Point, scale: number, animate: boolean): void {
    const token = this.#tokens[seat];
    token.classList.toggle('glide', animate);
    token.style.transform = `translate(${x}px, ${y - this.#surface.viewport.top}px) scale(${scale})`;
  }
}

export function drawToken(seat: Seat): SVGGElement {
  const token = createSvg(
    'g',
    { class: 'token', 'data-seat': seat },
    createSvg('circle', { class: 'halo', r: 0.44 }),
    createSvg('circle', { r: 0.35, cy: 0.05, fill: '#0006' }),
    createSvg('circle', { r: 0.31, fill: 'currentColor', stroke: '#fff', 'stroke-width': 0.06 }),
    createSvg('path', { d: seatStyle(seat).mark, fill: '#fff', transform: 'scale(.17)' }),
  );
  token.style.color = getSeatColor(seat);
  return token;
}
