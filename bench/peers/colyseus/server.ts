// Schema state, with each patch sent as soon as it is made rather than on the default 50 ms timer.
import type { Server as HttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Client, matchMaker, Room, Server } from '@colyseus/core';
import { schema } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { HOST, recordTick, reportReady } from '../../serving/instrumentation.ts';
import {
  advanceSnakes,
  applyRoll,
  COUNTDOWN_MS,
  createLaddersState,
  createSnakeRoomState,
  drawRandom,
  SNAKE_SEATS,
  setHeading,
  TICK_MS,
} from '../../serving/rules.ts';

const LaddersSchema = schema({
  cells: ['uint8'],
  turn: 'uint8',
  die: 'uint8',
  step: 'number',
  over: 'boolean',
});
const SnakeSchema = schema({ body: ['uint16'], heading: 'uint8', score: 'uint16' });
const SnakeRoomSchema = schema({ snakes: [SnakeSchema], food: 'uint16', step: 'number' });
const HOUR_MS = 3_600_000;

class LaddersRoom extends Room {
  override state = new LaddersSchema(createLaddersState());

  override onCreate({ endless = false, parked = false }): void {
    this.autoDispose = !parked;
    if (!endless) this.maxClients = 2;
    // With no patch timer at all, each room would run its clock 60 times a second.
    this.patchRate = HOUR_MS;
    this.onMessage('roll', (client: Client) => {
      if (client !== this.clients[this.state.turn] || this.state.over) return;
      applyRoll(this.state, 1 + drawRandom(6), endless);
      this.broadcastPatch();
    });
  }
}

class SnakeRoom extends Room {
  override maxClients = SNAKE_SEATS.length;
  override state = new SnakeRoomSchema({
    ...createSnakeRoomState(),
    snakes: createSnakeRoomState().snakes.map((snake) => new SnakeSchema(snake)),
  });

  override onCreate(): void {
    this.patchRate = HOUR_MS;
    this.onMessage('steer', (client: Client, heading: number) => {
      setHeading(this.state.snakes[this.clients.indexOf(client)], heading);
    });
  }

  override onJoin(): void {
    if (this.clients.length === this.maxClients) setTimeout(() => this.#start(), COUNTDOWN_MS);
  }

  #start(): void {
    this.setSimulationInterval(() => {
      recordTick(this.state);
      advanceSnakes(this.state, drawRandom);
      this.broadcastPatch();
    }, TICK_MS);
    this.patchRate = null;
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define('ladders', LaddersRoom);
server.define('endless', LaddersRoom, { endless: true });
server.define('snake-room', SnakeRoom);
await server.listen(0, HOST);

const { port } = (transport.server as HttpServer).address() as AddressInfo;
reportReady(`ws://${HOST}:${port}`, {
  async createIdleMatches(matches) {
    for (let index = 0; index < matches; index++) await matchMaker.createRoom('ladders', { parked: true });
  },
});
