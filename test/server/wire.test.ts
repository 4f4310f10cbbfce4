import * as fc from 'fast-check';
import { getRuleset } from 'gridplay';
import { ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import * as z from 'zod';
import {
  abbreviate,
  makeShortStep,
  parseServerFrame,
  parseShortStep,
} from '../../dist/protocol/compact-frames.js';
import { internStep } from '../../dist/service/table/step-pool.js';
import { bids, drift, race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { connectRawClient, startServerWithTable } from './support.ts';

const number = fc.oneof(fc.nat(200), fc.integer({ min: 0xd700, max: 0xe100 }), fc.nat());
const draws = fc.array(number);
const seat = fc.nat(1);

const STEPS = [
  [race, fc.record({ seat, action: fc.constantFrom(...race.action), draws })],
  [ladders, fc.record({ seat, action: fc.constant('roll'), draws })],
  [bids, fc.record({ seat, action: fc.oneof(number, fc.string(), fc.record({ bid: fc.nat() })), draws })],
  [
    drift,
    fc.record({ inputs: fc.tuple(...[0, 1].map(() => fc.constantFrom(null, ...drift.action))), draws }),
  ],
];

test.each(STEPS)('a step of $0.id survives encoding and decoding', async (game, steps) => {
  await fc.assert(
    fc.property(number, steps, (channel, step) => {
      const frame = parseServerFrame(Buffer.from(makeShortStep(game, channel, step)).toString());
      expect([frame[0], parseShortStep(getRuleset(game), frame)]).toEqual([channel, step]);
    }),
  );
});

test('a step is shared with its equals, and never mistaken for another', async () => {
  const action = fc.constantFrom(...drift.action);
  const draws = fc.array(fc.nat(40), { minLength: 1, maxLength: 2 });
  const steps = fc.oneof(
    fc.record({ seat: fc.nat(3), action, draws }, { requiredKeys: ['seat', 'action'] }),
    fc.record(
      { inputs: fc.array(fc.option(action, { freq: 2 }), { maxLength: 3 }), draws },
      { requiredKeys: ['inputs'] },
    ),
    fc.record({ inputs: fc.array(action, { minLength: 40, maxLength: 40 }) }),
    fc.record({ forfeit: seat, reason: fc.constantFrom('left', 'resigned') }),
  );
  await fc.assert(
    fc.property(steps, (step) => void expect(internStep(drift, step)).toEqual(step)),
    { numRuns: 3000 },
  );
});

test('rules that change one match’s step cannot change the copy that other logs share', () => {
  const game = { ...drift };
  const [first, second, third] = [0, 1, 2].map(() => internStep(game, { inputs: ['left'] }));
  first.inputs.fill(null);
  expect(second).toEqual({ inputs: ['left'] });
  expect(third).toBe(second);
});

test('the events of a set-up come when the match starts, and not from the sample shown before', async () => {
  const open = { ...bids, open: true };
  const { url } = await startServer({ games: [open] });
  const table = await (await connectClient(url)).create(open);
  expect([table.simulation !== undefined, table.events]).toEqual([true, []]);
  await (await connectClient(url)).join(table.id);
  await waitUntil(table, ({ status }) => status === 'playing');
  expect(table.events).toEqual([{ dealt: table.view.secret }]);
});

test('an abbreviated frame reads the same, whatever a player has put in it', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('","name":"', '\u0001', '$&', ',"seq":'),
  );
  await fc.assert(
    fc.property(text, fc.jsonValue(), (name, view) => {
      const json = JSON.stringify({ type: 'reply', id: 1, result: { player: { id: name, name }, view } });
      const short = Buffer.from(abbreviate(json)).toString();
      expect(short.length).toBeLessThan(json.length);
      expect(parseServerFrame(short)).toEqual(JSON.parse(json));
    }),
  );
});

test('a client that runs the rules is sent only the options that differ, and knows them all', async () => {
  const { url, tables } = await startServerWithTable(ladders, { options: { start: 0 } });
  const raw = await connectRawClient(url, { abbreviate: true });
  const { result } = await raw.request('watch', { table: tables[0].id, rules: { ladders: ladders.version } });
  expect([result.briefOptions[0], result.setup[0], result.info.options]).toEqual([
    { start: 0 },
    [],
    undefined,
  ]);
  expect(raw.texts.at(-1).length).toBeLessThan(200);
  expect(tables[1].options).toEqual(getRuleset(ladders, { start: 0 }).options);
  expect(tables[1].simulation).toBeDefined();
});

test('a client whose default options differ from the server’s falls back to views', async () => {
  const { url, tables } = await startServerWithTable(race);
  const options = z.strictObject({ target: z.int().default(1) });
  const watched = await (await connectClient(url, { games: [{ ...race, options }] })).watch(tables[0].id);
  await tables[0].play('two');
  await waitUntil(watched, ({ step }) => step === 1);
  expect([watched.options, watched.outcome]).toEqual([{ target: 10 }, undefined]);
});

test('a client that would set the match up differently falls back to views', async () => {
  const { url, tables } = await startServerWithTable(race);
  const rules = (...given) => ({ ...race.rules(...given), setup: () => ({ ...tables[0].view, total: 7 }) });
  const watched = await (await connectClient(url, { games: [{ ...race, rules }] })).watch(tables[0].id);
  expect(watched.view.total).toBe(0);
});

test('options whose defaults depend on one another arrive whole', async () => {
  const options = z
    .strictObject({ size: z.int().default(10), target: z.int().optional() })
    .transform(({ size, target = size }) => ({ size, target }));
  const { tables } = await startServerWithTable({ ...race, options }, { options: { size: 20, target: 10 } });
  expect(tables[1].options).toEqual({ size: 20, target: 10 });
  expect(tables[1].simulation).toBeDefined();
});

test('every spectator sees every step of a fast match, in order', async () => {
  const { url } = await startServer({ games: [race] });
  const table = await (await connectClient(url)).create(race, { seats: 1, options: { target: 30 } });
  const spectators = await Promise.all(
    Array.from({ length: 300 }, async (_, index) => {
      const watched = await (await connectClient(url, { games: index % 2 ? [race] : [] })).watch(table.id);
      const totals = [];
      watched.on('step', ({ view }) => totals.push(view.total));
      return { watched, totals };
    }),
  );
  while (!table.outcome) await table.play('one');
  await Promise.all(spectators.map(({ watched }) => waitUntil(watched, ({ outcome }) => outcome)));
  const all = Array.from({ length: 30 }, (_, index) => index + 1);
  for (const { totals } of spectators) expect(totals).toEqual(all);
});
