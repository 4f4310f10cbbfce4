import type { Seat } from '../../core/index.ts';
import type { LaddersGame } from '../../games/ladders/index.ts';
import type { BoardSettings, Scene } from '../board.ts';
import { createHtml, createSvg, setAttributes } from '../dom.ts';
import { DoubleClickGuard } from '../double-click.ts';
import { drawToken } from './tokens.ts';

/** A second press within this interval and at the same step is ignored as a double click. */
const DOUBLE_CLICK_MS = 1000;

/** The control panel: dice, turn status and Roll button. */
export class Controls {
  readonly dice = new Dice();
  readonly element: HTMLElement;
  readonly #token = createSvg('svg', { viewBox: '-.4 -.4 .8 .85', 'aria-hidden': true });
  readonly #status = createHtml('span');
  readonly #button = createHtml('button', { type: 'button', class: 'roll' }, 'Roll');
  #scene: Scene<LaddersGame> | undefined;
  #lastPress = { step: -1, at: 0 };

  constructor(onAction: BoardSettings<LaddersGame>['onAction']) {
    const status = createHtml('p', { class: 'status' }, this.#token, this.#status);
    this.element = createHtml('div', { class: 'panel' }, this.dice.element, status, this.#button);
    const guard = new DoubleClickGuard(this.element);
    const onRollClick = ({ timeStamp }: Event): void => {
      const scene = this.#scene;
      const seat = scene && getRollingSeat(scene);
      if (!scene || seat === undefined) return;
      if (scene.step === this.#lastPress.step && timeStamp - this.#lastPress.at < DOUBLE_CLICK_MS) return;
      this.#lastPress = { step: scene.step, at: timeStamp };
      guard.preventRepeat();
      onAction?.(scene.actions[0], seat);
    };
    this.#button.addEventListener('click', onRollClick);
    this.dice.element.addEventListener('click', onRollClick);
  }

  /** The button reflects the latest scene, so that a player can roll before the animation ends. */
  updateButton(scene: Scene<LaddersGame>): void {
    if (scene.step !== this.#scene?.step) this.#lastPress.step = -1;
    this.#scene = scene;
    this.#button.hidden = scene.seats.length === 0;
    // `aria-disabled` is used because a `disabled` button would lose keyboard focus between turns.
    setAttributes(this.#button, { 'aria-disabled': getRollingSeat(scene) === undefined });
  }

  setStatus(seat: Seat | undefined, text: string, isHighlighted: boolean): void {
    this.#token.replaceChildren(...(seat === undefined ? [] : [drawToken(seat)]));
    setAttributes(this.#token, { hidden: seat === undefined ? '' : undefined });
    this.#status.textContent = text;
    this.#button.classList.toggle('beckon', isHighlighted);
  }
}

export function getRollingSeat({ actions, active, seats }: Scene<LaddersGame>): Seat | undefined {
  return actions.length > 0 ? active.find((seat) => seats.includes(seat)) : undefined;
}

/** Pip positions by face, as indices into a 3×3 grid from the top left. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const ROLL_FACES = [3, 6, 2, 5, 1, 4];

export class Dice {
  readonly element = createHtml('div', { class: 'dice', role: 'img' });

  /** `faces` is empty before the first throw. */
  show(faces: readonly number[], count = faces.length): void {
    const thrown = faces.length > 0;
    setAttributes(this.element, { 'aria-label': thrown ? `Last roll: ${faces.join(' + ')}` : 'No roll yet' });
    this.element.classList.toggle('unthrown', !thrown);
    this.element.classList.toggle('many', count > 3);
    this.element.replaceChildren(...(thrown ? faces : new Array(count).fill(5)).map(drawDie));
  }

  /** Draws one frame of the roll animation, which ends on `faces` when `progress` is 1. */
  drawRollFrame(faces: readonly number[], progress: number): void {
    const remaining = (1 - progress) ** 2;
    const frameIndex = Math.floor(remaining * 7);
    this.element.classList.remove('unthrown');
    this.element.replaceChildren(
      ...faces.map((face, index) => {
        const die = drawDie(
          frameIndex === 0 ? face : ROLL_FACES[(frameIndex + index + face) % ROLL_FACES.length],
        );
        const bounceHeight = Math.abs(Math.sin(progress * Math.PI * 2.5)) * (1 - progress) * 35;
        die.style.transform = `translateY(${-bounceHeight}%) rotate(${remaining * (index % 2 === 0 ? -450 : 450)}deg)`;
        return die;
      }),
    );
  }
}

function drawDie(face: number): SVGSVGElement {
  return createSvg(
    'svg',
    { viewBox: '0 0 40 40', 'aria-hidden': true },
    createSvg('rect', { x: 1, y: 2, width: 38, height: 38, rx: 9, fill: '#b5a88c' }),
    createSvg('rect', { x: 1.5, y: 0.5, width: 37, height: 36, rx: 8.5, fill: '#fffdf7', stroke: '#b5a88c' }),
    ...PIPS[face].map((pip) =>
      createSvg('circle', {
        cx: 10.5 + (pip % 3) * 9.5,
        cy: 9.5 + Math.floor(pip / 3) * 9,
        r: face === 1 ? 5 : 3.4,
        fill: face === 1 ? '#d6402f' : '#2e2618',
      }),
    ),
  );
}
