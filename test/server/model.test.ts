// Random operations on several tables. After each one, results must be final, consistent and correctly scored.
import { createDraw, pick, seeded } from 'gridplay';
import { expect, test } from 'vitest';
import { hasServices, useServices } from '../cluster/support.ts';
import { createTempDirectory } from '../support/cli.ts';
import { defineNim } from '../support/games.ts';
import { connectClient, startServer } from '../support/server.ts';
import { recountScores } from './recount.ts';
import { createManualTime } from './support.ts';

const services = useServices();
const seed = process.env.TEST_SEED ?? 1;
const PLAYER_COUNT = 4;
const MAX_OPEN_TABLES = 3;
const DEPLOYS = [{}, {}, { goal: 8 }, { goal: 3 }, { factor: 2 }, { counts: [1] }, { version: 2 }];
const FAULT_CODES = ['internal-error', 'game-error', 'storage-unavailable'];

class Model {
  /** By table id, what is known of it. */
  tables = new Map();
  /** The counted matches, in the order in which they ended. */
  results = [];
  seenReasons = new Set();
  clients = [];
  rules = {};

  constructor(draw, settings) {
    this.draw = draw;
    this.settings = { ...settings, rateLimits: false };
  }

  async restart() {
    await this.server?.close();
    for (const client of this.clients) client.close();
    this.server = await startServer({ games: [defineNim(this.rules)], ...this.settings });
    const connect = (_, index) => connectClient(this.server.url, { token: this.clients[index]?.token });
    this.clients = await Promise.all(Array.from({ length: PLAYER_COUNT }, connect));
  }

  /** Mostly an unfinished table, and sometimes any. */
  pickTable() {
    const all = [...this.tables.values()];
    const open = all.filter(({ outcome }) => !outcome);
    return pick(open.length > 0 && this.draw(6) > 0 ? open : all, this.draw);
  }

  async runOperation() {
    const { draw } = this;
    const openCount = [...this.tables.values()].filter(({ outcome }) => !outcome).length;
    if (openCount < MAX_OPEN_TABLES && (openCount === 0 || draw(3) === 0)) return this.openTable();
    const { id, seats } = this.pickTable();
    const join = (seat = draw(2)) => this.clients[seats[seat]].join(id);
    const move = async () => {
      const table = await join((await join()).active[0]);
      await table.play(1 + draw(2));
    };
    const createOfferOperation = (offer) => async () => {
      for (const seat of [0, 1]) await (await join(seat))[offer]();
    };
    const deploy = () => {
      this.rules = pick(DEPLOYS, draw);
      return this.restart();
    };
    const weighted = [
      [24, move],
      [2, async () => (await join()).leave()],
      [2, () => this.clients[seats[draw(2)]].resign(id)],
      [1, async () => (await join()).claimWin()],
      [2, createOfferOperation('offerTakeback')],
      [1, createOfferOperation('offerDraw')],
      [3, () => this.settings.time?.advance(1 + draw(70_000))],
      [1, () => this.restart()],
      [2, deploy],
    ];
    return pick(
      weighted.flatMap(([weight, operation]) => Array(weight).fill(operation)),
      draw,
    )();
  }

  async openTable() {
    const { draw } = this;
    const host = draw(PLAYER_COUNT);
    const seats = [host, (host + 1 + draw(PLAYER_COUNT - 1)) % PLAYER_COUNT];
    const settings = {
      rated: draw(5) > 0,
      listed: draw(2) > 0,
      clock: draw(2) ? { perMoveMs: 50_000 } : undefined,
    };
    const { id } = await this.clients[host].create('nim', settings);
    await this.clients[seats[1]].join(id);
    this.tables.set(id, { id, seats, ...settings });
  }

  async checkTables() {
    // A read of a table in memory is answered after its pending commit.
    const statuses = await Promise.all(
      [...this.tables.keys()].map(async (id) => (await this.clients[0].peek(id)).status),
    );
    const histories = await Promise.all(this.clients.map((client) => client.history({ limit: 100 })));
    const ended = [];
    for (const [index, table] of [...this.tables.values()].entries()) {
      const record = await (await fetch(`${this.server.url}/api/matches/${table.id}/record`)).json();
      const { outcome } = record;
      const status = outcome ? 'over' : 'playing';
      const summaries = table.seats.map((client) =>
        histories[client].matches.find(({ id }) => id === table.id),
      );
      expect(summaries.map((summary) => [summary.status, summary.outcome])).toEqual(
        [0, 1].map(() => [status, outcome]),
      );
      expect(statuses[index]).toBe(status);
      if (table.outcome) expect(record).toEqual(table.record);
      else if (outcome) ended.push(Object.assign(table, { outcome, record, aborted: summaries[0].aborted }));
    }
    for (const table of ended) await this.noteResult(table);
    return ended.length;
  }

  async noteResult({ id, seats, rated, outcome, record, aborted }) {
    expect((await this.clients[0].watch(id)).outcome).toEqual(outcome);
    this.seenReasons.add(outcome.reason);
    if (!rated || aborted || outcome.reason === 'rules-changed') return;
    expect(record.steps.length).toBeGreaterThan(0);
    const players = seats.map((client) => this.clients[client].player.id);
    this.results.push({ match: id, counts: ['rating', 'wins'], players, outcome });
  }

  /** The matches that ended in the last operation may have been scored in any order. */
  async checkScores(newResultCount) {
    const actual = await Promise.all(
      this.clients.map(async (client) => ({
        history: (await client.profile()).ratingHistories[0]?.ratings,
        rating: (await client.leaderboard('nim', { kind: 'rating' })).own?.value,
        winCount: (await client.leaderboard('nim', { kind: 'wins' })).own?.value ?? 0,
      })),
    );
    const settled = this.results.slice(0, this.results.length - newResultCount);
    const recounts = [];
    for (const order of getPermutations(this.results.slice(settled.length))) {
      const getTotals = await recountScores([...settled, ...order]);
      const totals = this.clients.map(({ player }) => getTotals(player.id));
      recounts.push(
        totals.map(({ history, ratings, winCount }) => ({ history, rating: ratings[0]?.rating, winCount })),
      );
      if (JSON.stringify(recounts.at(-1)) === JSON.stringify(actual)) this.results = [...settled, ...order];
    }
    expect(recounts).toContainEqual(actual);
  }
}

function getPermutations(items) {
  if (items.length < 2) return [items];
  return items.flatMap((item, index) =>
    getPermutations(items.toSpliced(index, 1)).map((rest) => [item, ...rest]),
  );
}

async function runModel(operationCount, settings) {
  const model = new Model(createDraw(seeded(`model ${seed}`)), settings);
  await model.restart();
  for (let count = 0; count < operationCount; count++) {
    await model.runOperation().catch((error) => {
      if (error.code === undefined || FAULT_CODES.includes(error.code)) throw error;
    });
    const oldResultCount = model.results.length;
    await model.checkTables();
    await model.checkScores(model.results.length - oldResultCount);
  }
  return model;
}

test('on SQLite, results are final, every read path agrees, and ratings equal a recount', async () => {
  const { results, seenReasons } = await runModel(120, {
    data: createTempDirectory(),
    time: createManualTime(),
  });
  expect([results.length > 1, seenReasons.size > 2]).toEqual([true, true]);
});

test.skipIf(!hasServices)('and on PostgreSQL and Redis, where time is real', async () => {
  expect((await runModel(40, await services.createCluster())).results).not.toEqual([]);
});
