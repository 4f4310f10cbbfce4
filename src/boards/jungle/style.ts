import { CAPTURE_MS, SLIDE_MS } from './pieces.ts';

export const CSS = `
:host {
  --files: 7; --ranks: 9; aspect-ratio: 7 / 11;
  --frame: var(--gp-jungle-frame, light-dark(#6f8f45, #1f2a1a));
  --land: var(--gp-jungle-land, light-dark(#cfe3a0, #46603a));
  --water: var(--gp-jungle-water, light-dark(#72bfe6, #24587f));
  --sand: var(--gp-jungle-sand, light-dark(#f0dcaa, #7b6a45));
  --mark: var(--gp-jungle-mark, light-dark(#17501f, #f4ffd9));
  --last: var(--gp-jungle-last, light-dark(#ffe14d99, #e8c93266));
}
.layout {
  --square: min((100cqw - 8px) / var(--files), (100cqh - 8px - 5.75rem) / var(--ranks));
  --half: min(50cqw, max(11rem, var(--square) * var(--files) / 2 + 4px));
  grid-template: 'field field' auto 'near far' 1.75rem 'guide guide' 4rem / var(--half) var(--half);
}
.field {
  grid-area: field; place-self: center; position: relative; box-sizing: content-box;
  width: calc(var(--square) * var(--files)); height: calc(var(--square) * var(--ranks));
  border: 4px solid var(--frame); border-radius: var(--radius); background: var(--frame);
}
.squares, .pieces, .hint { position: absolute; inset: 0; }
.pieces, .hint { pointer-events: none; }
svg { stroke-linecap: round; stroke-linejoin: round; }
text { text-anchor: middle; dominant-baseline: central; font-weight: 800; }

.squares { display: grid; grid-auto-rows: 1fr; overflow: hidden; border-radius: calc(var(--radius) - 4px); }
[role=row] { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; }
[role=gridcell] {
  position: relative; touch-action: manipulation;
  --unlike-land-or-water: calc(255 + var(--hue) / 3);
  --ground: light-dark(hsl(var(--unlike-land-or-water) 40% 82%), hsl(var(--unlike-land-or-water) 20% 38%));
  background: var(--ground); box-shadow: inset 0 0 0 .5px #0002;
}
[role=gridcell].even { background: color-mix(in srgb, var(--ground) 94%, #040); }
[data-terrain=land] { --ground: var(--land); }
[data-terrain=water] { --ground: var(--water); }
[data-terrain=trap], [data-terrain=den] { --ground: var(--sand); }
[role=gridcell] > svg, [role=gridcell]::before, [role=gridcell]::after { position: absolute; inset: 0; }
[role=gridcell]:focus-visible { outline-offset: -3px; }
[data-movable] { cursor: grab; touch-action: none; }
[data-target] { cursor: pointer; }
[data-last]::before { content: ''; background: var(--last); }
[data-last=from]::after { content: ''; margin: 30%; border: 2px dashed var(--mark); border-radius: 50%; opacity: .45; }
[aria-selected=true]::before { content: ''; background: var(--mark); opacity: .55; }
[data-target=move]::after { content: ''; margin: 35%; border: 0; border-radius: 50%; background: var(--mark); opacity: .7; }
[data-target=move]:hover::after { margin: 28%; }
[data-target=capture]::after {
  content: ''; z-index: 3; border: calc(var(--square) * .08) dashed light-dark(#b3120a, #ffb0a3); border-radius: 18%;
}
.rank-label, .file-label {
  position: absolute; left: 3%; z-index: 1; font-size: max(8px, var(--square) * .17); font-weight: 700; line-height: 1.1;
  color: var(--mark);
}
.file-label { bottom: 1%; }
/* The rounded corners of the board would cut these two labels. */
[role=row]:first-child .rank-label { top: 2px; left: 4px; }
[role=row]:last-child > :first-child .file-label { bottom: 2px; left: 4px; }
[data-text]::before { content: attr(data-text); }
.waves { fill: none; stroke: #fff; stroke-width: 4; opacity: .55; }
.net { stroke: light-dark(#8a6a38, #e6d3a3); stroke-width: 3.5; }
.owner { fill: currentColor; fill-opacity: .14; stroke: currentColor; stroke-width: 4; }
[data-terrain=trap] .owner {
  fill: none; stroke: color-mix(in srgb, currentColor 55%, light-dark(currentColor, #fff)); stroke-dasharray: 8 9;
}
[data-terrain=den] .owner { fill: #ffd257; fill-opacity: 1; }
.likeness { fill: var(--ink); }

.piece {
  position: absolute; width: calc(100% / var(--files)); height: calc(100% / var(--ranks));
  transition: transform ${SLIDE_MS}ms ease-out;
}
.piece.top { z-index: 2; }
.piece.dragged { z-index: 5; transition: none; }
.dragged svg { scale: 1.18; }
.leaping svg { animation: leap ${SLIDE_MS / 2}ms ease-out 2 alternate; }
.taken svg { animation: taken ${CAPTURE_MS}ms ease-in forwards; }
.trapped .base { stroke-dasharray: 7 9; }
.trapped svg { scale: .84; }
@keyframes leap { to { scale: 1.4; } }
@keyframes taken { 30% { scale: 1; opacity: 1; } to { scale: 1.7; rotate: 25deg; opacity: 0; } }
.base { fill: var(--gp-jungle-white, #fffaf0); stroke: currentColor; stroke-width: 5; }
.side-1 .base { fill: var(--gp-jungle-black, #1d2c4d); }
.side-0 .likeness { fill: #33251a; }
.side-1 .likeness { fill: #fff; }
.outline { fill: none; stroke: #33251a; stroke-width: 3; }
.side-1 .outline { stroke: #dfe8fa; stroke-width: 2.5; }
.legend .outline { stroke: light-dark(#33251a, #cfc8b8); }
.badge { fill: currentColor; stroke: #fff; stroke-width: 3; }
.rank { fill: #fff; }
.hint { z-index: 4; fill: var(--gp-jungle-hint, #ff9d14); stroke: #4a2a00; stroke-width: .03; opacity: .92; }

.tray { display: flex; align-items: center; min-width: 0; padding-right: .6rem; }
.tray span { flex: 0 1 1.55rem; min-width: 0; }
.tray svg { width: 1.55rem; }
.near { grid-area: near; }
.far { grid-area: far; justify-content: end; }
.guide {
  grid-area: guide; display: grid; align-content: safe center; gap: .15rem; padding: 0 .6rem; overflow: hidden auto;
  border-radius: var(--radius); background: var(--panel); font-size: .85rem; line-height: 1.25; text-align: center;
}
.invitation { display: none; }
.guide p { min-width: 0; overflow-wrap: anywhere; }
.legend { display: none; min-width: 0; justify-content: center; gap: 0 .3rem; font-weight: 800; }
.general .legend { display: flex; }
.legend span { display: flex; align-items: center; min-width: 0; }
.legend svg { width: 1.6rem; min-width: 0; }

@container (max-width: 23rem) {
  .guide { padding: 0 .4rem; font-size: .75rem; line-height: 1.05; }
}
@container (min-aspect-ratio: 1.05) and (min-width: 27rem) {
  .layout {
    --square: min((100cqw - 8px - 12.75rem) / var(--files), (100cqh - 8px) / var(--ranks));
    grid-template: 'field far' 2.25rem 'field guide' 1fr 'field near' 2.25rem / auto 12rem; column-gap: .75rem;
  }
  .far { justify-content: start; }
  .tray span { flex-basis: 2.1rem; }
  .tray svg { width: 2.1rem; }
  .guide {
    align-self: center; align-content: space-between; height: min(14rem, 100cqh - 4.5rem); padding: .75rem;
    font-size: .9rem; text-align: start;
  }
  .general .invitation { display: block; margin-top: .6rem; }
  .guide strong { display: block; }
  .legend { display: grid !important; grid-template-columns: repeat(4, 1fr); gap: .25rem; }
}`;
