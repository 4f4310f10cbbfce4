import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { ticTacToe } from '../../examples/tic-tac-toe.ts';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { startServer } from '../support/server.ts';

const SCRIPT = fileURLToPath(new URL('../../examples/plain-client.js', import.meta.url));

test.each([ladders, ticTacToe])('a plain WebSocket plays $id to its end', async (game) => {
  const finished = [];
  const { url } = await startServer({ games: [game], onFinished: (match) => finished.push(match) });
  const { stdout } = await promisify(execFile)(process.execPath, [SCRIPT, `${url}/ws`, game.id], {
    timeout: WAIT_OPTIONS.timeout,
  });
  expect(JSON.parse(stdout)).toEqual(finished[0].record.outcome);
  expect(finished[0].record.steps.length).toBeGreaterThan(4);
});
