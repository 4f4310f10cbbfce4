import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { createSharedTable, startServerWithTable } from '../server/support.ts';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { bids, drift, race } from '../support/games.ts';
import { METRICS_TOKEN, startServer, waitUntil } from '../support/server.ts';

/** Requests to a server, each checked against that server's OpenAPI document. */
async function createChecker(url) {
  // Each object schema is closed, so that an undocumented field fails too.
  const closeObject = (key, value) =>
    key !== 'properties' && value?.properties ? { additionalProperties: false, ...value } : value;
  const document = JSON.parse(await (await fetch(`${url}/api/openapi.json`)).text(), closeObject);
  const ajv = new Ajv2020({ keywords: ['components'], allowUnionTypes: true });
  const checkedResponses = new Set();
  async function checkResponse(path, expectedStatus, init = {}) {
    const template = Object.keys(document.paths).find((candidate) =>
      new RegExp(`^${candidate.replace(/{\w+}/, '[^/]+')}(\\?|$)`).test(path),
    );
    const response = await fetch(url + path, init);
    const [mediaType] = response.headers.get('content-type').split(';');
    const body = await (mediaType === 'application/json' ? response.json() : response.text());
    expect(response.status, `${path}: ${JSON.stringify(body)}`).toBe(expectedStatus);
    const { schema } = document.paths[template].get.responses[expectedStatus]?.content[mediaType] ?? {};
    expect(schema, `the schema of ${expectedStatus} from ${template}`).toBeDefined();
    const validate = ajv.compile({ ...schema, components: document.components });
    validate(body);
    expect(validate.errors, `${path}: ${JSON.stringify(body)}`).toBeNull();
    checkedResponses.add(`${template} ${expectedStatus}`);
    return body;
  }
  return { document, checkedResponses, checkResponse };
}

test('real responses of every route match the OpenAPI document', async () => {
  const settings = { games: [race, bids, drift], limits: { countdownMs: 0 } };
  const { url, clients, tables } = await startServerWithTable(race, { listed: true }, settings);
  const { document, checkedResponses, checkResponse } = await createChecker(url);
  await tables[0].play('die');
  // A match is rated only once both players have moved.
  await waitUntil(tables[1], ({ step }) => step === 1);
  await tables[1].play('one');
  await tables[1].resign();
  const [realTime] = await createSharedTable(clients, drift, { options: { ticks: 2 } });
  await waitUntil(realTime, ({ outcome }) => outcome);
  const [hidden] = await createSharedTable(clients, bids, { listed: true, clock: { perMoveMs: 600_000 } });
  const waiting = await clients[0].create(race, { listed: true });
  const playerId = clients[0].player.id;

  for (const kind of ['record', 'views']) {
    for (const { id } of [tables[0], realTime]) await checkResponse(`/api/matches/${id}/${kind}`, 200);
    await checkResponse(`/api/matches/${hidden.id}/${kind}`, 403);
    await checkResponse(`/api/matches/${waiting.id}/${kind}`, 409);
  }
  expect(await checkResponse('/api/games', 200)).toHaveLength(3);
  expect(await checkResponse('/api/tables', 200)).toHaveLength(2);
  expect(await checkResponse('/api/games/race/code', 200)).toBeDefined();
  expect(
    await checkResponse(`/api/leaderboards/race?kind=rating&limit=1&player=${playerId}`, 200),
  ).toMatchObject({
    own: { rank: 1 },
    next: expect.any(String),
  });
  expect((await checkResponse(`/api/players/${playerId}`, 200)).ratings).toHaveLength(1);
  expect((await checkResponse(`/api/players/${playerId}/matches`, 200)).matches[0]).toHaveProperty('rating');
  await expect.poll(() => checkResponse('/api/stats/race', 200), WAIT_OPTIONS).toHaveProperty('winsBySeat.0');
  await checkResponse('/api/leaderboards/race?limit=0', 400);
  await checkResponse('/healthz', 200);
  await checkResponse('/readyz', 200);
  await checkResponse('/metrics', 200, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
  await checkResponse('/metrics', 403);
  await checkResponse('/ws', 426);
  await checkResponse('/ws', 403, { headers: { origin: 'https://other.example' } });
  await checkResponse('/api/openapi.json', 200);

  for (const template of Object.keys(document.paths)) {
    expect(checkedResponses).toContain(`${template} ${template === '/ws' ? 426 : 200}`);
    if (!template.includes('{')) continue;
    const buildPath = (parameter) => template.replace(/{\w+}/, parameter);
    // An unknown player has an empty history.
    await checkResponse(buildPath('unknown'), template === '/api/players/{id}/matches' ? 200 : 404);
    expect((await checkResponse(buildPath('%zz'), 400)).code).toBe('bad-request');
    await checkResponse(buildPath('x'.repeat(200)), 404);
  }
});

test('every API route documents the 429 that it responds with', async () => {
  // The burst is one request, which fetches the document.
  const { url } = await startServer({ games: [race], limits: { httpRequestsPerSecond: 0.05 } });
  const { document, checkResponse } = await createChecker(url);
  const templates = Object.keys(document.paths).filter((template) => template.startsWith('/api/'));
  expect(templates.length).toBeGreaterThan(5);
  for (const template of templates) await checkResponse(template.replace(/{\w+}/, 'race'), 429);
});
