import { createHtml } from '../dom.ts';
import { getSeatColor } from '../seats.ts';

const COLORS = {
  field: 'var(--gp-snake-field, light-dark(#c3e388, #26382a))',
  checker: 'var(--gp-snake-checker, light-dark(#b8db7a, #223326))',
  wall: 'var(--gp-snake-wall, light-dark(#5a8a3a, #62825a))',
  hazard: 'var(--gp-snake-hazard, light-dark(#7a2d8c, #e06ad0))',
  outline: 'var(--gp-snake-outline, light-dark(#2a2415, #a9bba6))',
  ink: 'var(--ink)',
  panel: 'var(--panel)',
};
const SEAT_COUNT = 8;

export type Palette = Record<keyof typeof COLORS | 'font', string> & { seats: string[] };

/**
 * A canvas cannot read CSS custom properties, so hidden elements resolve them. Their colours have a transition, so
 * `transitionend` signals every theme change, however the page made it.
 */
export function watchPalette(onChange: () => void): { element: HTMLElement; read(): Palette } {
  const createProbe = (color: string): HTMLElement => {
    const element = createHtml('i');
    element.style.color = color;
    return element;
  };
  const namedProbes = Object.entries(COLORS).map(([name, color]) => [name, createProbe(color)] as const);
  const seats = Array.from({ length: SEAT_COUNT }, (_, seat) => createProbe(getSeatColor(seat)));
  const element = createHtml(
    'div',
    { class: 'palette' },
    ...namedProbes.map(([, probeElement]) => probeElement),
    ...seats,
  );
  element.addEventListener('transitionend', onChange);
  const getColor = (probeElement: HTMLElement): string => getComputedStyle(probeElement).color;
  return {
    element,
    read: () => ({
      ...(Object.fromEntries(
        namedProbes.map(([name, probeElement]) => [name, getColor(probeElement)]),
      ) as Record<keyof typeof COLORS, string>),
      seats: seats.map(getColor),
      font: getComputedStyle(element).fontFamily,
    }),
  };
}
