import { createHtml } from './dom.ts';

const SHARED_CSS = `
:host {
  display: block; position: relative; width: 100%; height: 100%; container-type: size;
  --ink: var(--gp-ink, light-dark(#2e2618, #f3ecdd));
  --panel: var(--gp-panel, light-dark(#f6eedb, #2c2a25));
  --focus: var(--gp-focus, light-dark(#1446b8, #9cc4ff));
  --radius: var(--gp-radius, 12px);
  color: var(--ink);
  user-select: none; -webkit-user-select: none; -webkit-tap-highlight-color: transparent;
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
svg { display: block; }
p { margin: 0; }
.layout { position: absolute; inset: 0; display: grid; place-content: center; }
.spoken { position: absolute; width: 1px; height: 1px; margin: 0; overflow: hidden; clip-path: inset(50%); }
:focus-visible { outline: 3px solid var(--focus); outline-offset: 2px; }
@media (prefers-reduced-motion: reduce) {
  *, ::before, ::after { animation: none !important; transition: none !important; }
}`;

const styleSheetCache = new Map<string, CSSStyleSheet>();

/**
 * Appends a board's host element to `element` and returns it. The shadow root isolates it from the page's styles,
 * and constructed style sheets need no exception in a content security policy.
 */
export function mountBoard(element: HTMLElement, game: string, css: string, ...content: Node[]): HTMLElement {
  const host = createHtml('div', { 'data-board': game });
  const root = host.attachShadow({ mode: 'open' });
  root.adoptedStyleSheets = [SHARED_CSS, css].map(getStyleSheet);
  root.append(createHtml('div', { class: 'layout' }, ...content));
  element.append(host);
  return host;
}

function getStyleSheet(css: string): CSSStyleSheet {
  let sheet = styleSheetCache.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    styleSheetCache.set(css, sheet);
  }
  return sheet;
}
