import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Driver } from '../serving/contender.ts';

let roomCount = 0;

export const driver: Driver = {
  async join(url, { game, id = String(++roomCount), onUpdate }) {
    const socket = new WebSocket(`${url}/${game}/${id}`);
    await once(socket, 'message');
    socket.on('message', (data) => onUpdate(JSON.parse(String(data))));
    return {
      id,
      roll: () => socket.send('0'),
      steer: (heading) => socket.send(String(heading)),
      close: () => socket.close(),
    };
  },
  createIdleMatches: () => Promise.reject(new Error('The bare server deletes a match when a socket closes.')),
};
