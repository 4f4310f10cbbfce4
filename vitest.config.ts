import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // Most suites spend their time waiting on sockets, timers and child processes.
    maxWorkers: availableParallelism() + 1,
    // The tests start hundreds of processes and threads that load the same modules.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/node') },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Tests run the built package exactly as Node loads it, worker threads included.
    server: { deps: { external: [/\/dist\//] } },
  },
});
