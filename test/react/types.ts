// Compiled, never run. Each expected error proves that a type came from the game.
import type { Scene } from 'gridplay/boards';
import { useClient, useMatch, useTable } from 'gridplay/react';
import { battleship } from '../../examples/battleship.ts';
import { ticTacToe } from '../../examples/tic-tac-toe.ts';

const { client } = useClient('http://127.0.0.1:8080');
const { table, play } = useTable(client, battleship, 'id', { onEvent: ({ result }) => result.length });
export const hits: readonly number[] | undefined = table?.view.seas[0].hits;
export const scene: Omit<Scene<typeof battleship>, 'options'> | undefined = table;
play({ fire: 3 });
// @ts-expect-error: a cell is a number
play({ fire: 'c1' });
// @ts-expect-error: the turn is in the state, but not in the view
table?.view.turn;

useTable<typeof battleship>(client, 'battleship', 'id').play('scatter');
// @ts-expect-error: a cell is a number
useMatch(ticTacToe).play('centre');
