import type { Seat } from '../core/index.ts';

/** A seat's visual identity: a colour, and a symbol for players who cannot distinguish the colours. */
export interface SeatStyle {
  readonly color: string;
  readonly colorName: string;
  readonly markName: string;
  /** SVG path data, within a square from -1 to 1. */
  readonly mark: string;
}

const STYLES: readonly SeatStyle[] = [
  {
    color: '#d6402f',
    colorName: 'red',
    markName: 'circle',
    mark: 'M-.8 0a.8.8 0 1 0 1.6 0a.8.8 0 1 0-1.6 0z',
  },
  { color: '#2f6fdb', colorName: 'blue', markName: 'diamond', mark: 'M0-1L1 0L0 1L-1 0z' },
  { color: '#b87400', colorName: 'amber', markName: 'triangle', mark: 'M0-.95L.92.7H-.92z' },
  {
    color: '#8b4fd1',
    colorName: 'purple',
    markName: 'star',
    mark: 'M0-1L.29-.34L1-.27L.47.21L.62.92L0 .55L-.62.92L-.47.21L-1-.27L-.29-.34z',
  },
  { color: '#0b8a86', colorName: 'teal', markName: 'square', mark: 'M-.7-.7H.7V.7H-.7z' },
  {
    color: '#d23d8e',
    colorName: 'pink',
    markName: 'heart',
    mark: 'M0 .9C-1.6-.2-.7-1.3 0-.45C.7-1.3 1.6-.2 0 .9z',
  },
  {
    color: '#5d6b7c',
    colorName: 'grey',
    markName: 'cross',
    mark: 'M-.3-.9H.3V-.3H.9V.3H.3V.9H-.3V.3H-.9V-.3H-.3z',
  },
  {
    color: '#8a5a33',
    colorName: 'brown',
    markName: 'moon',
    mark: 'M.35-.85A.9.9 0 1 0 .85.35A.7.7 0 0 1 .35-.85z',
  },
];

/** The style of `seat` on every board. Use it to make a player list match the board. */
export function seatStyle(seat: Seat): SeatStyle {
  return STYLES[seat % STYLES.length];
}

/** A seat's colour as a CSS value, which `--gp-seat-0` and so on override. */
export function getSeatColor(seat: Seat): string {
  return `var(--gp-seat-${seat}, ${seatStyle(seat).color})`;
}
