import type { VNode } from 'preact';
import type { GameKit } from '../games/kit.ts';

export function Guide({ kit, options }: { kit: GameKit; options: unknown }): VNode {
  return (
    <div class="stack">
      {kit.describeRules?.(options).map((text) => (
        <p key={text}>{text}</p>
      ))}
    </div>
  );
}
