// The CPU time of whole `gridplay` commands, start-up and all threads included.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory, runCommand } from '../harness/processes.ts';
import { playLongLadders } from './matches.ts';
import type { Probe } from './probe.ts';

export const COMMANDS: Record<string, Probe> = {
  help: {
    title: '`gridplay --help`',
    prepare: () => () => runCommand('--help').cpuMs,
  },
  'start-up': {
    title: '`gridplay perft 1`, which loads a game',
    prepare: () => () => runCommand('perft', '1').cpuMs,
  },
  replay: {
    title: '`gridplay replay`',
    unit: 'steps',
    size: 10_000,
    complexity: 'linear',
    prepare(steps) {
      const file = join(createTempDirectory(), 'record.json');
      writeFileSync(file, JSON.stringify(playLongLadders(steps).toRecord()));
      return () => runCommand('replay', file, '--json').cpuMs;
    },
  },
  arena: {
    title: '`gridplay arena jungle`, random bots',
    unit: 'games',
    size: 500,
    complexity: 'linear',
    prepare: (games) => () => {
      const { stdout } = runCommand(
        'arena',
        'jungle',
        '--bot',
        'random',
        '--bot',
        'random',
        '--games',
        `${games}`,
        '--seed',
        '1',
        '--json',
      );
      // The arena's own `cpuMs` includes its worker processes.
      return JSON.parse(stdout).cpuMs;
    },
  },
};
