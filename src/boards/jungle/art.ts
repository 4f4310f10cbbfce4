import type { AnimalView, Side, Square, Terrain } from '../../games/jungle/index.ts';
import { createSvg } from '../dom.ts';
import { getSeatColor } from '../seats.ts';
import { FACES, type Face, INK, type Shape } from './faces.ts';

/** White's pieces are light and round, Black's dark and square. */
export function drawPiece(animal: AnimalView, side: Side): SVGSVGElement {
  const base = { x: -43, y: -45, width: 86, height: 86, rx: side === 0 ? 43 : 17 };
  const rank = String(animal.rank);
  const piece = createSvg(
    'svg',
    { viewBox: '-50 -50 100 100', class: `side-${side}`, 'aria-hidden': true },
    createSvg('rect', { ...base, y: -39, fill: '#0005' }),
    createSvg('rect', { ...base, class: 'base' }),
    createSvg('g', { transform: 'translate(0 -3) scale(1.1)' }, ...drawSymbol(animal)),
    createSvg('circle', { class: 'badge', cx: 31, cy: 30, r: 16 }),
    createSvg(
      'text',
      { class: 'rank', x: 31, y: 30, 'font-size': rank.length > 1 ? 36 / rank.length : 25 },
      rank,
    ),
  );
  piece.style.color = getSeatColor(side);
  return piece;
}

/** Draws an animal without its base and rank badge, for the legend. */
export function drawAnimal(animal: AnimalView): SVGSVGElement {
  return createSvg('svg', { viewBox: '-33 -33 66 66', 'aria-hidden': true }, ...drawSymbol(animal));
}

/** An animal without an entry in `FACES` is drawn as its emoji, or else as its letter. */
function drawSymbol({ name, emoji, letter }: AnimalView): SVGElement[] {
  const face = FACES.get(name);
  return face ? drawFace(face) : [createSvg('text', { class: 'likeness', 'font-size': 46 }, emoji ?? letter)];
}

function drawFace({ silhouette, patches, lines }: Face): SVGElement[] {
  const drawMirrored = (attributes: Record<string, string | number>): SVGElement[] =>
    [undefined, 'scale(-1 1)'].map((transform) => createSvg('path', { ...attributes, transform }));
  // A thin stroke hides the seam between the two halves.
  const fillShape = ([fill, d]: Shape): SVGElement[] =>
    drawMirrored({ d, fill, stroke: fill, 'stroke-width': 0.5 });
  return [
    ...drawMirrored({ class: 'outline', d: silhouette.map(([, d]) => d).join('') }),
    ...[...silhouette, ...patches].flatMap(fillShape),
    ...drawMirrored({ d: lines, fill: 'none', stroke: INK, 'stroke-width': 1.4 }),
  ];
}

const WAVES = 'M-34-16q8-9 16 0t16 0t16 0M-14 20q8-9 16 0t16 0t16 0';
const NET = 'M-12-32V32M12-32V32M-32-12H32M-32 12H32';

/** Every terrain except land has an image, so that color is never the only cue. */
export function drawTerrain({ owner }: Square, terrain: Terrain): SVGSVGElement | undefined {
  if (terrain.name === 'land') return undefined;
  // The frame of an owned square has the shape of its owner's pieces.
  const frame = { class: 'owner', x: -41, y: -41, width: 82, height: 82, rx: owner === 0 ? 41 : 14 };
  const image = createSvg(
    'svg',
    { viewBox: '-50 -50 100 100', 'aria-hidden': true },
    owner !== null && createSvg('rect', frame),
    ...drawEmblem(terrain),
  );
  if (owner !== null) image.style.color = getSeatColor(owner);
  return image;
}

function drawEmblem({ name, emoji, symbol }: Terrain): SVGElement[] {
  switch (name) {
    case 'water':
      return [createSvg('path', { class: 'waves', d: WAVES })];
    case 'trap':
      return [createSvg('path', { class: 'net', d: NET, transform: 'rotate(45)' })];
    case 'den':
      return [
        createSvg('path', {
          d: 'M-29 24C-31-26 31-26 29 24z',
          fill: '#8b7355',
          stroke: '#4a3a28',
          'stroke-width': 3,
        }),
        createSvg('path', { d: 'M-13 24C-15-5 15-5 13 24z', fill: '#2a2018' }),
        createSvg('path', {
          d: 'M0-14V-36L19-29L0-22',
          fill: 'currentColor',
          stroke: '#4a3a28',
          'stroke-width': 3,
        }),
      ];
    default:
      return [createSvg('text', { class: 'likeness', 'font-size': 48 }, emoji ?? symbol)];
  }
}
