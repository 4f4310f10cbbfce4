import type { VNode } from 'preact';
import { getRuleset } from '../../core/index.ts';
import { loadLocalKit } from '../games/catalog.ts';
import type { PageProps } from '../shell/router.ts';
import { Await } from '../ui/await.tsx';
import { createSingleHumanSeating, getPreferredBot, startLocalMatch } from './start.ts';

/** Starts a match with the default options, without the set-up page. */
export function StartPage({ params }: PageProps): VNode {
  async function startDefaultMatch(signal: AbortSignal): Promise<void> {
    const [kit] = await Promise.all([loadLocalKit(params.game), import('./local-page.tsx')]);
    const bots = createSingleHumanSeating(getRuleset(kit.game).seats, 0, getPreferredBot(kit));
    if (!signal.aborted) startLocalMatch(kit, { bots }, true);
  }
  return <Await load={startDefaultMatch}>{() => null}</Await>;
}
