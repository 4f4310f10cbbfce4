import type { BotFactory } from '../../../core/index.ts';
import { createFloodPolicy } from './flood.ts';
import { createGreedyPolicy } from './greedy.ts';
import { createPerfectPolicy } from './perfect.ts';
import { toBotFactory } from './policy.ts';
import { createSearchPolicy } from './search.ts';

export const snakeBots = {
  greedy: toBotFactory(createGreedyPolicy),
  flood: toBotFactory(createFloodPolicy),
  perfect: toBotFactory(createPerfectPolicy),
  search: toBotFactory(createSearchPolicy),
} as Readonly<Record<string, BotFactory>>;
