import type {
  AnimalView,
  JungleGame,
  JungleView,
  PieceView,
  Side,
  Square,
} from '../../games/jungle/index.ts';
import type { Scene } from '../board.ts';
import { createHtml } from '../dom.ts';
import { shortenName } from '../names.ts';
import { drawAnimal, drawPiece } from './art.ts';

/** A longer legend would not fit, and each piece displays its rank anyway. */
const MAX_LEGEND_ANIMALS = 12;
const PROMPT_TEXT = 'Choose any animal or square to learn about it.';

/** The help caption: the objective and the ranks, or a description of one square. */
export class Guide {
  readonly element: HTMLElement;
  readonly #title = createHtml('strong');
  readonly #explanation = createHtml('span', { id: 'explanation' });
  readonly #legend = createHtml('div', { class: 'legend', role: 'img' });

  constructor() {
    this.element = createHtml(
      'div',
      { class: 'guide' },
      createHtml(
        'p',
        {},
        this.#title,
        ' ',
        this.#explanation,
        createHtml('span', { class: 'invitation' }, PROMPT_TEXT),
      ),
      this.#legend,
    );
  }

  setAnimals({ view: { animals } }: Scene<JungleGame>): void {
    const legendAnimals = animals.length > MAX_LEGEND_ANIMALS ? [] : animals;
    this.#legend.ariaLabel = `Ranks: ${animals.map(({ name, rank }) => `${name} ${rank}`).join(', ')}`;
    this.#legend.replaceChildren(
      ...legendAnimals.map((animal) => createHtml('span', {}, drawAnimal(animal), String(animal.rank))),
    );
  }

  explainSquare(fullScene: Scene<JungleGame>, square: Square | undefined): void {
    const scene = { ...fullScene, names: fullScene.names.map(shortenName) };
    const { view } = scene;
    const piece = view.pieces.find((candidate) => candidate.square === square?.name);
    const special = square?.terrain === 'land' ? undefined : square;
    const terrain = special ? describeTerrain(view, special) : '';
    if (piece)
      this.#setCaption(
        `${formatPieceName(scene, piece)}.`,
        `${describeAnimal(view, piece.animal)} ${piece.trapped ? terrain : ''}`,
      );
    else if (special) this.#setCaption(`${formatTerrainName(scene, special)}.`, terrain);
    else this.#setCaption('Reach the other den.', 'Higher ranks take lower.');
    this.element.classList.toggle('general', !piece && !special);
  }

  #setCaption(title: string, explanation: string): void {
    this.#title.textContent = title;
    this.#explanation.textContent = explanation;
  }
}

/** Renders the captured pieces of `side` into `tray`. */
export function showCapturedPieces(tray: HTMLElement, scene: Scene<JungleGame>, side: Side): void {
  const lost = scene.view.captured
    .filter((piece) => piece.side === side)
    .map(({ animal }) => getAnimal(scene.view, animal))
    .sort((a, b) => b.rank - a.rank);
  const label = `${formatOwner(scene, side)} lost animals: ${lost.map(({ name }) => name).join(', ') || 'none'}`;
  if (tray.ariaLabel === label && tray.dataset.side === String(side)) return;
  tray.ariaLabel = label;
  tray.dataset.side = String(side);
  tray.replaceChildren(...lost.map((animal) => createHtml('span', {}, drawPiece(animal, side))));
}

type JungleScene = Scene<JungleGame>;

export function getAnimal({ animals }: JungleView, name: string): AnimalView {
  return animals.find((animal) => animal.name === name) as AnimalView;
}

/** Returns the possessive for `side`, such as "Your" or "Ann’s". */
function formatOwner({ seats, names }: JungleScene, side: Side): string {
  return seats.length === 1 && seats[0] === side ? 'Your' : `${names[side]}’s`;
}

export function formatPieceName(scene: JungleScene, { animal, side, trapped }: PieceView): string {
  const { rank } = getAnimal(scene.view, animal);
  return `${formatOwner(scene, side)} ${animal}, rank ${rank}${trapped ? ', trapped' : ''}`;
}

export function formatTerrainName(scene: JungleScene, { terrain, owner }: Square): string {
  return owner === null
    ? terrain[0].toUpperCase() + terrain.slice(1)
    : `${formatOwner(scene, owner)} ${terrain}`;
}

function describeTerrain({ terrains }: JungleView, { terrain }: Square): string {
  return terrains.find(({ name }) => name === terrain)?.description ?? '';
}

export function describeAnimal(view: JungleView, name: string): string {
  const { rank, description } = getAnimal(view, name);
  return `Takes rank ${rank}${view.animals[0].rank < rank ? ' or lower' : ''}. ${description}`;
}
