export const CSS = `
:host {
  aspect-ratio: 5 / 6; --ratio: 1; --scroller: 0rem;
  --frame: var(--gp-ladders-frame, light-dark(#dcc394, #1e1c19));
  --odd: var(--gp-ladders-odd, light-dark(#fff9ea, #3f3a32));
  --even: var(--gp-ladders-even, light-dark(#f8e7bf, #33302a));
  --goal: var(--gp-ladders-goal, light-dark(#ffd257, #80621a));
  --heat: var(--gp-ladders-heat, light-dark(#ff7038, #d1440f));
  --accent: var(--gp-accent, light-dark(#2b7a3d, #7fd08c));
  --on-accent: var(--gp-on-accent, light-dark(#fff, #12240f));
}
.layout {
  --width: min(100cqw, (100cqh - 5rem - 10px) * var(--ratio) + 10px + var(--scroller));
  grid-template-columns: max(var(--width), min(100cqw, 21rem)); gap: .5rem;
}
.surface { display: flex; justify-self: center; width: var(--width); padding: 5px; border-radius: var(--radius); background: var(--frame); }
.surface > svg { flex: 1; min-width: 0; aspect-ratio: var(--ratio); overflow: hidden; }
.surface input {
  width: var(--scroller); height: auto; margin: 0; writing-mode: vertical-lr; direction: rtl;
  accent-color: var(--accent); contain: size;
}
.odd { fill: var(--odd); }
.even, .heated .odd { fill: var(--even); }
.goal { fill: var(--goal); }
.flag { fill: #d6402f; stroke: var(--ink); stroke-width: .035; stroke-linejoin: round; stroke-linecap: round; }
text {
  fill: var(--ink); font-weight: 700; text-rendering: geometricPrecision;
  stroke: var(--odd); stroke-width: .06; stroke-opacity: .85; stroke-linejoin: round; paint-order: stroke;
}
.heated text { stroke-opacity: .4; }
.heat { fill: var(--heat); }
.figures text { font-size: .21px; font-weight: 500; text-anchor: end; }
.heated :is(.snake, .ladder) { opacity: .8; }
.snake, .ladder { stroke-width: .028; stroke-linecap: round; stroke-linejoin: round; }
.shadow { opacity: .18; transform: translate(.03px, .055px); }
.ladder .shadow { stroke: #000; stroke-width: .09; }
.edge { stroke: #6d4318; stroke-width: .095; }
.wood { stroke: var(--gp-ladders-wood, #dba055); stroke-width: .052; }

.token.glide { transition: transform .14s ease-out; }
.token.left { opacity: .35; }
.halo { fill: currentColor; opacity: 0; }
.active .halo { opacity: .4; animation: halo 1.1s ease-in-out 6 alternate; }
@keyframes halo { to { transform: scale(1.25); opacity: .2; } }

.panel {
  display: flex; align-items: center; gap: .75rem; height: 4.5rem; padding: 0 .75rem;
  border-radius: var(--radius); background: var(--panel);
}
.dice { display: flex; flex: none; flex-wrap: wrap; justify-content: center; gap: 3px; cursor: pointer; }
.dice svg { width: 3.1rem; }
.dice:has(svg + svg) svg { width: 2.1rem; }
.dice.many { max-width: calc(6.5rem + 12px); }
.dice.many svg { width: 1.3rem; }
.unthrown { opacity: .55; }
.status { display: flex; flex: 1; align-items: center; gap: .4rem; min-width: 0; font-weight: 700; }
.status svg { flex: none; width: 1.6rem; }
.status span { line-height: 1.2; overflow-wrap: anywhere; }
button {
  flex: none; min-height: 3rem; padding: 0 1rem; border: 2px solid transparent; border-radius: var(--radius);
  font: inherit; font-weight: 800; color: var(--on-accent); background: var(--accent);
  cursor: pointer; touch-action: manipulation;
}
button:active { translate: 0 1px; }
button[aria-disabled=true] {
  color: inherit; background: none; border-color: currentColor; opacity: .4; cursor: default;
}
.roll { padding: 0 1.5rem; font-size: 1.15rem; }
.roll:not(.beckon, [aria-disabled=true]) { color: var(--ink); background: none; border-color: var(--accent); }
.beckon { animation: beckon 1.4s ease-out 3; }
@keyframes beckon { from { box-shadow: 0 0 0 0 var(--accent); } to { box-shadow: 0 0 0 10px transparent; } }

[role=application] { touch-action: none; cursor: crosshair; }
.advice { flex: 1; font-size: .85rem; line-height: 1.25; }
.handle { fill: transparent; stroke: var(--ink); stroke-width: .025; stroke-dasharray: .07 .06; opacity: .7; cursor: grab; }
.held, .cursor { fill: none; stroke: var(--focus); stroke-width: .06; pointer-events: none; }

@container (max-width: 21rem) {
  .panel { gap: .4rem; padding: 0 .5rem; font-size: .85rem; }
  .roll { padding: 0 .8rem; }
  .advice { font-size: .75rem; }
}
@container (min-aspect-ratio: 1.15) and (min-width: 27rem) {
  .layout {
    --width: min(100cqw - 10.75rem, (100cqh - 10px) * var(--ratio) + 10px + var(--scroller));
    grid-template-columns: var(--width) 10rem; gap: .75rem; align-items: center;
  }
  .panel { flex-direction: column; align-items: stretch; height: auto; padding: 1.25rem .75rem .75rem; }
  .dice { align-self: center; }
  .dice svg { width: 4.5rem; }
  .status { flex: 0 0 3.6em; justify-content: center; }
  .advice { flex: 0 0 7rem; }
}`;
