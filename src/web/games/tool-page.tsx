import type { VNode } from 'preact';
import { GridplayError } from '../../core/errors.ts';
import type { PageProps } from '../shell/router.ts';
import { Await } from '../ui/await.tsx';
import { getGameEntry } from './catalog.ts';

export function ToolPage({ params }: PageProps): VNode {
  async function loadTool(): Promise<VNode> {
    const tool = getGameEntry(params.game).tools?.find(({ name }) => name === params.tool);
    if (!tool) throw new GridplayError('no-such-page', 'This game has no such page.');
    const Tool = await tool.load();
    return <Tool />;
  }
  return <Await load={loadTool}>{(page) => page}</Await>;
}
