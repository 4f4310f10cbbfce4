import type { JungleView, MoveEvent, PieceView } from '../../games/jungle/index.ts';
import { createHtml } from '../dom.ts';
import { drawPiece } from './art.ts';
import { getAnimal } from './guide.ts';
import type { Point, Squares } from './squares.ts';

export const SLIDE_MS = 200;
export const CAPTURE_MS = 420;

/** The layer of piece elements above the squares. CSS transitions animate the moves. */
export class Pieces {
  readonly element = createHtml('div', { class: 'pieces' });
  readonly #squares: Squares;
  #bySquare = new Map<string, HTMLElement>();

  constructor(squares: Squares) {
    this.#squares = squares;
  }

  clear(): void {
    this.#bySquare.clear();
    this.element.replaceChildren();
  }

  /**
   * Renders `view`. With `move`, the moved piece slides and captured pieces fade out. Other changes are not
   * animated.
   */
  show(view: JungleView, move?: MoveEvent): void {
    const old = this.#bySquare;
    const mover = move && old.get(move.from);
    const victim = move && old.get(move.to);
    if (move && mover) {
      old.delete(move.from);
      old.set(move.to, mover);
      this.slidePiece(move.to, move.to);
      mover.classList.toggle('leaping', move.jump);
      if (victim) fadeOut(victim);
    }
    this.#bySquare = new Map();
    for (const piece of view.pieces) {
      const existing = old.get(piece.square);
      const element =
        existing?.dataset.piece === getPieceKey(piece) ? existing : this.#createElement(view, piece);
      if (element === existing) old.delete(piece.square);
      element.classList.toggle('trapped', piece.trapped);
      this.#bySquare.set(piece.square, element);
    }
    for (const element of old.values()) {
      if (element === mover) fadeOut(element);
      else element.remove();
    }
  }

  /** Slides the piece on `from` to `to` before the view changes. `to === from` returns it to its square. */
  slidePiece(from: string, to: string): void {
    const element = this.#bySquare.get(from);
    if (!element) return;
    for (const other of this.element.querySelectorAll('.top')) other.classList.remove('top');
    element.classList.add('top');
    element.classList.remove('dragged');
    setPosition(element, this.#squares.getPosition(to));
  }

  dragPiece(from: string, { x, y }: Point): void {
    const element = this.#bySquare.get(from);
    element?.classList.add('dragged');
    if (element) setPosition(element, { x: x - 0.5, y: y - 0.5 });
  }

  #createElement(view: JungleView, piece: PieceView): HTMLElement {
    const image = drawPiece(getAnimal(view, piece.animal), piece.side);
    const element = createHtml('div', { class: 'piece', 'data-piece': getPieceKey(piece) }, image);
    element.addEventListener('animationend', () => element.classList.remove('leaping'));
    setPosition(element, this.#squares.getPosition(piece.square));
    this.element.append(element);
    return element;
  }
}

function getPieceKey({ side, animal }: PieceView): string {
  return `${side} ${animal}`;
}

function setPosition(element: HTMLElement, { x, y }: Point): void {
  element.style.transform = `translate(${x * 100}%, ${y * 100}%)`;
}

function fadeOut(element: HTMLElement): void {
  element.classList.add('taken');
  setTimeout(() => element.remove(), CAPTURE_MS);
}
