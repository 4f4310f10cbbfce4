// Hidden fleets, placed at the same time, then shots in turn. gridplay serve --game examples/battleship.ts
import { defineGame, defineRules, inPhases, nextSeat, pick, type Seat, seatsWhere } from 'gridplay';

export const SIDE = 8;
export const SHIP_LENGTHS = [4, 3, 3, 2];
const CELLS = [...Array(SIDE * SIDE).keys()];

/** The cells that a ship occupies. */
type Ship = number[];
type Placement = { place: number; down: boolean };
type Action = Placement | 'scatter' | { fire: number };
type Event = { seat: Seat; cell: number; result: 'miss' | 'hit' | 'sunk' };

interface State {
  phase: 'placing' | 'firing';
  turn: Seat;
  /** By owner: the ships, and the shots that have landed there. */
  seas: { ships: Ship[]; shots: number[] }[];
}

export const battleship = defineGame({
  id: 'battleship',
  title: 'Battleship',
  module: import.meta.url,
  webBoard: './battleship.board.ts',
  // The secrets are the players' choices and none is in this file, so browsers may have it.
  shareRules: true,
  seats: 2,
  rules: defineRules({
    setup: (): State => ({ phase: 'placing', turn: 0, seas: [0, 1].map(() => ({ ships: [], shots: [] })) }),
    ...inPhases<State, Action, Event>({
      placing: {
        active: ({ seas }) => seatsWhere(seas, ({ ships }) => !isComplete(ships)),
        actions: ({ seas }, seat) => ['scatter', ...listPlacements(seas[seat].ships)],
        play(state, seat, action: Placement | 'scatter', fx) {
          const { ships } = state.seas[seat];
          if (action !== 'scatter') ships.push(buildNextShip(ships, action));
          else
            while (!isComplete(ships)) ships.push(buildNextShip(ships, pick(listPlacements(ships), fx.draw)));
          if (state.seas.every((sea) => isComplete(sea.ships))) state.phase = 'firing';
        },
      },
      firing: {
        active: ({ turn }) => turn,
        actions: ({ seas }, seat) =>
          CELLS.filter((cell) => !seas[1 - seat].shots.includes(cell)).map((fire) => ({ fire })),
        play(state, seat, { fire }: { fire: number }, fx) {
          const { ships, shots } = state.seas[1 - seat];
          const ship = ships.find((cells) => cells.includes(fire));
          shots.push(fire);
          fx.emit({ seat, cell: fire, result: !ship ? 'miss' : isSunk(ship, shots) ? 'sunk' : 'hit' });
          state.turn = nextSeat(seat, 2);
        },
      },
    }),
    outcome({ phase, seas }) {
      const winners = seatsWhere(seas, ({ ships, shots }) => !ships.every((ship) => isSunk(ship, shots)));
      return phase === 'firing' && winners.length === 1 ? { winners, reason: 'fleet-sunk' } : undefined;
    },
    // The only state that clients receive. A ship is visible to its owner, and to everyone once it has sunk.
    view: ({ phase, seas }, viewer) => ({
      phase,
      seas: seas.map(({ ships, shots }, owner) => ({
        ships: ships.filter((ship) => owner === viewer || isSunk(ship, shots)),
        hits: shots.filter((cell) => ships.flat().includes(cell)),
        misses: shots.filter((cell) => !ships.flat().includes(cell)),
      })),
    }),
  }),
  describe: ({ seat, cell, result }, names) =>
    `${names[seat]} fires at ${'ABCDEFGH'[cell % SIDE]}${Math.floor(cell / SIDE) + 1}: ${result}.`,
});

function isComplete(ships: Ship[]): boolean {
  return ships.length === SHIP_LENGTHS.length;
}

function isSunk(ship: Ship, shots: number[]): boolean {
  return ship.every((cell) => shots.includes(cell));
}

function buildNextShip(ships: Ship[], { place, down }: Placement): Ship {
  return CELLS.slice(0, SHIP_LENGTHS[ships.length]).map((part) => place + part * (down ? SIDE : 1));
}

/** Lists every legal placement of the next ship. */
function listPlacements(ships: Ship[]): Placement[] {
  const taken = new Set(ships.flat());
  const fits = ({ place, down }: Placement): boolean =>
    (down ? Math.floor(place / SIDE) : place % SIDE) + SHIP_LENGTHS[ships.length] <= SIDE &&
    !buildNextShip(ships, { place, down }).some((cell) => taken.has(cell));
  return CELLS.flatMap((place) => [false, true].map((down) => ({ place, down }))).filter(fits);
}
