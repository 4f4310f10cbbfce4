import { Client } from '@colyseus/sdk';
import type { ClientUpdate, Driver } from '../../serving/contender.ts';

export const driver: Driver = {
  async join(url, { game, id, onUpdate }) {
    const client = new Client(url);
    const room = await (id === undefined ? client.create(game) : client.joinById(id));
    room.reconnection.enabled = false;
    // Without a listener, each room prints a warning when the server stops.
    room.onLeave(() => undefined);
    await new Promise((resolve) => room.onStateChange.once(resolve));
    room.onStateChange((state: ClientUpdate) => onUpdate(state));
    return {
      id: room.roomId,
      roll: () => room.send('roll'),
      steer: (heading) => room.send('steer', heading),
      close: () => void room.leave(),
    };
  },
  createIdleMatches: (server, matches) => server.request('createIdleMatches', matches),
};
