import './inspector.css';
import type { Board, BoardSettings, Scene } from '../../boards/board.ts';
import { createHtml } from '../../boards/dom.ts';

/** `Scene.actions` is empty while an action is pending, so `legalActions` retains those of the step. */
type RecordedScene = Scene & { readonly legalActions: readonly unknown[] };

const MAX_SCENE_COUNT = 500;
const MAX_BUTTON_COUNT = 200;
const MIN_ACTIONS_FOR_FILTER = 24;

/** A generic board and debugger. It shows the view, the events, a button per legal action and past steps. */
export function createInspector(
  element: HTMLElement,
  errorMessages: readonly string[],
  { onAction }: BoardSettings = {},
): Board {
  const viewElement = createHtml('pre', { class: 'card', tabindex: 0, role: 'region', 'aria-label': 'View' });
  const stepLabel = createHtml('span');
  const slider = createHtml('input', { type: 'range', min: 0, 'aria-label': 'Look back' });
  const filter = createHtml('input', {
    class: 'input',
    placeholder: 'Find an action',
    'aria-label': 'Find an action',
  });
  const buttons = createHtml('div', { class: 'row', role: 'group', 'aria-label': 'Legal actions' });
  const warnings = errorMessages.map((message) => createHtml('p', { class: 'problem' }, message));
  const root = createHtml(
    'div',
    { class: 'inspector' },
    ...warnings,
    createHtml('label', {}, stepLabel, slider),
    viewElement,
  );
  root.append(filter, buttons);
  element.append(root);
  let scenes: RecordedScene[] = [];
  let renderedButtonsKey = '';

  function submitAction(action: unknown): void {
    const { seats, active } = scenes[scenes.length - 1];
    onAction?.(action, seats.find((seat) => active.includes(seat)) ?? seats[0]);
  }

  function renderScene(): void {
    const index = slider.valueAsNumber;
    const scene = scenes[index];
    const isPast = index < scenes.length - 1;
    const previousLines = formatScene(scenes[index - 1] ?? scene);
    stepLabel.textContent = `Step ${scene.step}${isPast ? ', in the past' : ''}`;
    // Each previous line matches at most once, so a row that changes to equal another row is still highlighted.
    const consumePreviousLine = (line: string): boolean => {
      const lineIndex = previousLines.indexOf(line);
      if (lineIndex >= 0) previousLines.splice(lineIndex, 1);
      return lineIndex >= 0;
    };
    viewElement.replaceChildren(
      ...formatScene(scene).map((line) =>
        createHtml(consumePreviousLine(line) ? 'span' : 'mark', {}, `${line}\n`),
      ),
    );
    slider.hidden = scenes.length === 1;
    const legal = isPast ? scene.legalActions : scene.actions;
    filter.hidden = legal.length < MIN_ACTIONS_FOR_FILTER;
    const filterText = filter.hidden ? '' : filter.value.toLowerCase();
    const actions = legal.filter((action) => formatAction(action).toLowerCase().includes(filterText));
    // Unchanged buttons are not recreated, which preserves the focus and any click in progress.
    const key = JSON.stringify([isPast, actions]);
    if (key === renderedButtonsKey) return;
    renderedButtonsKey = key;
    const createActionButton = (action: unknown): HTMLElement =>
      Object.assign(createHtml('button', { class: 'button' }, formatAction(action)), {
        disabled: isPast,
        onclick: () => submitAction(action),
      });
    buttons.replaceChildren(...actions.slice(0, MAX_BUTTON_COUNT).map(createActionButton));
    if (actions.length > MAX_BUTTON_COUNT) buttons.append(`and ${actions.length - MAX_BUTTON_COUNT} more`);
  }

  slider.oninput = filter.oninput = renderScene;
  return {
    show(scene) {
      const selectedStep =
        slider.valueAsNumber < scenes.length - 1 ? scenes[slider.valueAsNumber].step : scene.step;
      const existingScene = scenes.find(({ step }) => step === scene.step);
      const legalActions =
        existingScene && scene.actions.length === 0 ? existingScene.legalActions : scene.actions;
      scenes = [
        ...scenes.filter(({ step }) => step < scene.step).slice(1 - MAX_SCENE_COUNT),
        { ...scene, legalActions },
      ];
      slider.max = String(scenes.length - 1);
      slider.valueAsNumber = scenes.findIndex(({ step }) => step >= Math.min(selectedStep, scene.step));
      renderScene();
    },
    settled: async () => {},
    destroy: () => root.remove(),
  };
}

function formatScene({ view, events, outcome }: Scene): string[] {
  return [
    ...formatDataLines(view, 'view: '),
    ...(events.length > 0 ? formatDataLines(events, 'events: ') : []),
    ...(outcome ? formatDataLines(outcome, 'outcome: ') : []),
  ];
}

function formatAction(action: unknown): string {
  return typeof action === 'string' ? action : formatInline(action);
}

const MAX_LINE_LENGTH = 64;

/** Formats JSON data as indented lines. A short value stays on one line, so that board rows stay readable. */
function formatDataLines(value: unknown, label = '', indent = ''): string[] {
  const prefix = indent + label;
  const inline = formatInline(value);
  if (typeof value !== 'object' || value === null || prefix.length + inline.length <= MAX_LINE_LENGTH) {
    return [prefix + inline];
  }
  const innerIndent = `${indent}  `;
  if (!Array.isArray(value)) {
    const fields = Object.entries(value).flatMap(([key, part]) =>
      formatDataLines(part, `${key}: `, innerIndent),
    );
    return [`${prefix}{`, ...fields, `${indent}}`];
  }
  const isFlat = value.every((item) => typeof item !== 'object' || item === null);
  const items = isFlat ? formatRows(value, innerIndent) : formatIndexedItems(value, innerIndent);
  return [`${prefix}[`, ...items, `${indent}]`];
}

function formatInline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatInline).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'undefined';
  const fields = Object.entries(value).map(([key, part]) => `${key}: ${formatInline(part)}`);
  return `{${fields.join(', ')}}`;
}

/** An array whose length is a perfect square is formatted as a square grid, since it is probably a board. */
function formatRows(items: readonly unknown[], indent: string): string[] {
  const texts = items.map(formatInline);
  const cellWidth = texts.reduce((maxLength, { length }) => Math.max(maxLength, length), 0);
  const side = Math.sqrt(items.length);
  const columnCount = Number.isInteger(side)
    ? side
    : Math.max(1, Math.floor(MAX_LINE_LENGTH / (cellWidth + 1)));
  return Array.from({ length: Math.ceil(items.length / columnCount) }, (_, row) => {
    const cells = texts.slice(row * columnCount, (row + 1) * columnCount);
    return indent + cells.map((text) => text.padStart(cellWidth)).join(' ');
  });
}

/** Consecutive equal items, such as empty cells, are collapsed into one index range. */
function formatIndexedItems(items: readonly unknown[], indent: string): string[] {
  let startIndex = 0;
  return items.flatMap((item, index) => {
    if (index + 1 < items.length && item === items[index + 1]) return [];
    const label = startIndex === index ? `${index}: ` : `${startIndex}–${index}: `;
    startIndex = index + 1;
    return formatDataLines(item, label, indent);
  });
}
