import './game-art.css';
import type { VNode } from 'preact';
import type { GameEntry } from './catalog.ts';

/** A game's images on a checkerboard in its hue. With `small`, only the first image is shown. */
export function GameArt({ entry, small }: { entry: GameEntry; small?: boolean }): VNode {
  return (
    <div class={small ? 'game-art small' : 'game-art'} style={{ '--hue': entry.hue }}>
      {entry.art.slice(0, small ? 1 : 3).map((url) => (
        <img key={url} src={url} alt="" />
      ))}
    </div>
  );
}
