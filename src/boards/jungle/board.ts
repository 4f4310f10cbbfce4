import type { JungleAction, JungleGame, PieceView } from '../../games/jungle/index.ts';
import type { Board, BoardSettings, Scene } from '../board.ts';
import { createHtml, createSvg, setAttributes } from '../dom.ts';
import { AnimationTracker, prefersReducedMotion } from '../motion.ts';
import { mountBoard } from '../mount.ts';
import { Guide, showCapturedPieces } from './guide.ts';
import { CAPTURE_MS, Pieces, SLIDE_MS } from './pieces.ts';
import { bindGestures, type Point, Squares } from './squares.ts';
import { CSS } from './style.ts';

export interface JungleScene extends Scene<JungleGame> {
  /** Drawn as an arrow. */
  readonly hint?: JungleAction;
  /** Rotates the board by 180°. By default `seats[0]` is at the bottom, or White for a spectator. */
  readonly flipped?: boolean;
}

/** A legal move is displayed optimistically, and reverted if no step confirms it within this timeout. */
const CONFIRMATION_TIMEOUT_MS = 2500;

export function createJungleBoard(
  element: HTMLElement,
  { onAction, onSound }: BoardSettings<JungleGame> = {},
): Board<JungleGame, JungleScene> {
  const squares = new Squares();
  const pieces = new Pieces(squares);
  const guide = new Guide();
  const activity = new AnimationTracker();
  const arrows = createSvg('svg', { class: 'hint', 'aria-hidden': true });
  const trays = ['far', 'near'].map((edge) => createHtml('div', { class: `tray ${edge}`, role: 'img' }));
  const liveRegion = createHtml('p', { class: 'spoken', role: 'status' });
  const field = createHtml('div', { class: 'field' }, squares.element, pieces.element, arrows);
  const host = mountBoard(element, 'jungle', CSS, field, ...trays, guide.element, liveRegion);
  // No square exists before the first `show`, so the gesture handlers can assume that `scene` is set.
  let scene: JungleScene;
  let selected: string | undefined;
  let inspected: string | undefined;
  let pendingMove: { from: string; timer: ReturnType<typeof setTimeout> } | undefined;

  function show(next: JungleScene): void {
    const previous: JungleScene | undefined = scene;
    const { view } = next;
    scene = next;
    const isBlackAtBottom = (next.seats[0] === 1) !== Boolean(next.flipped);
    const needsLayout = squares.updateLayout(view, isBlackAtBottom) || !hasSameAnimals(previous, next);
    const changed = view.fen !== previous?.view.fen;
    const move =
      changed && next.step - 1 === previous?.step
        ? next.events.find((event) => event.type === 'move')
        : undefined;
    const captures = next.events.some((event) => event.type === 'capture');
    const slides = move && !needsLayout && !prefersReducedMotion();
    if (needsLayout) updateLayout();
    if (changed || needsLayout) {
      if (selected) pieces.slidePiece(selected, selected);
      revertPendingMove();
      selected = inspected = undefined;
      pieces.show(view, slides ? move : undefined);
    }
    if (slides) activity.extendAnimation(captures ? CAPTURE_MS : SLIDE_MS);
    if (move) onSound?.(captures ? 'capture' : 'move');
    showCapturedPieces(trays[0], next, isBlackAtBottom ? 1 : 0);
    showCapturedPieces(trays[1], next, isBlackAtBottom ? 0 : 1);
    showHint(next.hint, previous?.hint);
    selectSquare(selected && isMovable(selected) ? selected : undefined);
  }

  function updateLayout(): void {
    const { width, height } = scene.view;
    host.style.setProperty('--files', String(width));
    host.style.setProperty('--ranks', String(height));
    setAttributes(arrows, { viewBox: `0 0 ${width} ${height}` });
    pieces.clear();
    guide.setAnimals(scene);
  }

  function showHint(hint: JungleAction | undefined, previousHint: JungleAction | undefined): void {
    const [from, to] = hint ? splitAction(hint) : [];
    arrows.replaceChildren(
      ...(from && to ? [drawArrow(squares.getPosition(from), squares.getPosition(to))] : []),
    );
    if (hint && hint !== previousHint) liveRegion.textContent = `Hint: ${from} to ${to}.`;
  }

  function listMovablePieces(): PieceView[] {
    const { view, actions } = scene;
    return actions.length > 0 && !pendingMove ? view.pieces.filter(({ side }) => side === view.turn) : [];
  }

  function isMovable(square: string): boolean {
    return listMovablePieces().some((piece) => piece.square === square);
  }

  function listTargets(square: string | undefined): string[] {
    return scene.actions.map(splitAction).flatMap(([from, to]) => (from === square ? [to] : []));
  }

  function selectSquare(square: string | undefined): void {
    selected = square;
    const movable = new Set(listMovablePieces().map((piece) => piece.square));
    squares.updateMarks(scene, { selected, targets: listTargets(selected), movable });
    updateGuide();
  }

  /** An empty land square has no caption, so the selected piece's caption stays visible. */
  function updateGuide(): void {
    const square = inspected ? squares.getSquare(inspected) : undefined;
    const isPlain =
      square?.terrain === 'land' && !scene.view.pieces.some((piece) => piece.square === inspected);
    guide.explainSquare(scene, selected && (!square || isPlain) ? squares.getSquare(selected) : square);
  }

  function submitMove(from: string, to: string): void {
    const action = (from + to) as JungleAction;
    const isLegal = scene.actions.includes(action);
    const onTimeout = (): void => {
      revertPendingMove();
      selectSquare(undefined);
    };
    if (isLegal) pendingMove = { from, timer: setTimeout(onTimeout, CONFIRMATION_TIMEOUT_MS) };
    pieces.slidePiece(from, isLegal ? to : from);
    selectSquare(undefined);
    onAction?.(action, scene.view.turn);
  }

  function revertPendingMove(): void {
    if (!pendingMove) return;
    clearTimeout(pendingMove.timer);
    pieces.slidePiece(pendingMove.from, pendingMove.from);
    pendingMove = undefined;
  }

  bindGestures(squares, {
    onActivate(square) {
      inspected = square;
      if (selected && !isMovable(square)) return submitMove(selected, square);
      selectSquare(square !== selected && isMovable(square) ? square : undefined);
      const targets = listTargets(selected).join(', ');
      liveRegion.textContent = !selected
        ? ''
        : targets
          ? `Selected. It can go to ${targets}.`
          : 'It cannot move now.';
    },
    onInspect(square) {
      if (square === inspected) return;
      inspected = square;
      updateGuide();
    },
    onDragStart(square) {
      if (isMovable(square)) selectSquare(square);
      return selected === square;
    },
    onDrag: (from, point) =>
      from === selected ? pieces.dragPiece(from, point) : pieces.slidePiece(from, from),
    onDrop: (from, to) =>
      from === selected && to && to !== from ? submitMove(from, to) : pieces.slidePiece(from, from),
    onCancel() {
      const hadSelection = selected !== undefined;
      selectSquare(undefined);
      return hadSelection;
    },
    findByRank(rank) {
      const { view, seats } = scene;
      const side = seats.length === 1 ? seats[0] : view.turn;
      const names = view.animals.filter((animal) => animal.rank === rank).map(({ name }) => name);
      return view.pieces
        .filter((piece) => piece.side === side && names.includes(piece.animal))
        .map(({ square }) => square);
    },
  });

  return {
    show,
    settled: () => activity.settled(),
    destroy() {
      revertPendingMove();
      activity.endAnimation();
      host.remove();
    },
  };
}

function splitAction(action: JungleAction): string[] {
  return action.split(/(?=[a-z])/);
}

function hasSameAnimals(a: JungleScene | undefined, b: JungleScene): boolean {
  return JSON.stringify(a?.view.animals) === JSON.stringify(b.view.animals);
}

/** Draws an arrow between the centers of two squares, in coordinates whose unit is one square. */
function drawArrow(from: Point, to: Point): SVGPathElement {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const tip = Math.hypot(dx, dy) + 0.08;
  return createSvg('path', {
    d: `M.3-.085H${tip - 0.4}V-.25L${tip} 0L${tip - 0.4} .25V.085H.3z`,
    transform: `translate(${from.x + 0.5} ${from.y + 0.5}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
  });
}
