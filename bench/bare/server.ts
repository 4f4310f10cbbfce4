// The baseline server: full states as JSON over `ws`, with no authentication, validation or persistence.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { HOST, recordTick, reportReady } from '../serving/instrumentation.ts';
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
} from '../serving/rules.ts';

interface Room {
  readonly sockets: WebSocket[];
  readonly state: object;
  act(seat: number, input: number): void;
}

const rooms = new Map<string, Room>();

function createLaddersRoom(endless: boolean): Room {
  const state = createLaddersState();
  const room: Room = {
    sockets: [],
    state,
    act() {
      applyRoll(state, 1 + drawRandom(6), endless);
      broadcast(room);
    },
  };
  return room;
}

function createSnakeRoom(): Room {
  const state = createSnakeRoomState();
  const room: Room = { sockets: [], state, act: (seat, heading) => setHeading(state.snakes[seat], heading) };
  const tick = (): void => {
    if (room.sockets.length < SNAKE_SEATS.length) return;
    recordTick(state);
    advanceSnakes(state, drawRandom);
    broadcast(room);
  };
  setTimeout(() => setInterval(tick, TICK_MS), COUNTDOWN_MS);
  return room;
}

function broadcast({ sockets, state }: Room): void {
  const text = JSON.stringify(state);
  for (const socket of sockets) socket.send(text);
}

const server = new WebSocketServer({ host: HOST, port: 0 }).on('connection', (socket, { url = '' }) => {
  const [, game] = url.split('/');
  const room =
    rooms.get(url) ?? (game === 'snake-room' ? createSnakeRoom() : createLaddersRoom(game === 'endless'));
  rooms.set(url, room);
  const seat = room.sockets.push(socket) - 1;
  socket.on('message', (data) => room.act(seat, JSON.parse(String(data))));
  socket.on('close', () => rooms.delete(url));
  socket.send(JSON.stringify(room.state));
});
await once(server, 'listening');
reportReady(`ws://${HOST}:${(server.address() as AddressInfo).port}`);
