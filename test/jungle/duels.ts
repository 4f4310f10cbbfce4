import { Runner } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { encodeMove } from '../../dist/games/jungle/kernel/encoding.js';
import { Position } from '../../dist/games/jungle/kernel/position.js';
import { makeFen } from '../../dist/games/jungle/notation.js';

/**
 * Solves every position of one white and one black animal, such as `EL`, backwards from its end. Each gets
 * `plies` until the end under best play: odd if the side to move wins, even if it loses, undefined for a draw.
 */
export function solveDuel(preset, letters) {
  const { tables } = Runner.start(jungle, { options: { preset } }).simulation.state.position;
  const { animals, board } = tables.variant;
  const [white, black] = [...letters].map((letter) =>
    animals.findIndex((animal) => animal.letter === letter),
  );
  const listSquares = (animal) =>
    board.squares
      .filter(({ terrain }) => terrain !== 'den' && (terrain !== 'water' || animals[animal].swims))
      .map(({ index }) => index);
  // One `Position` is reused, because constructing one per node would dominate the run time.
  const position = new Position(tables, { pieces: [2 * white, 2 * black + 1], turn: 0 });
  const setPosition = ({ whiteSquare, blackSquare, turn }) => {
    const spare = [6, 13, 20].find((square) => ![whiteSquare, position.getSlotSquare(0)].includes(square));
    for (const [side, to] of [
      [1, spare],
      [0, whiteSquare],
      [1, blackSquare],
    ]) {
      if (position.getSlotSquare(side) !== to)
        position.makeMove(encodeMove(position.getSlotSquare(side), to));
    }
    position.turn = turn;
    return position;
  };
  const nodes = new Map();
  for (const whiteSquare of listSquares(white)) {
    for (const blackSquare of listSquares(black).filter((square) => square !== whiteSquare)) {
      for (const turn of [0, 1]) {
        const node = { whiteSquare, blackSquare, turn, parents: [], open: 0, plies: undefined };
        nodes.set(getNodeKey(whiteSquare, blackSquare, turn), node);
      }
    }
  }
  linkNodes(nodes, setPosition);
  propagateResults([...nodes.values()]);
  return [...nodes.values()].map((node) => ({
    turn: node.turn,
    plies: node.plies,
    fen: () => makeFen(setPosition(node)),
  }));
}

function getNodeKey(whiteSquare, blackSquare, turn) {
  return (whiteSquare * 64 + blackSquare) * 2 + turn;
}

function linkNodes(nodes, setPosition) {
  const moves = new Int32Array(16);
  for (const node of nodes.values()) {
    const position = setPosition(node);
    node.open = position.generateMoves(moves, 0, 0);
    if (node.open === 0) node.plies = 0;
    for (let index = 0; index < node.open; index++) {
      const undoData = position.makeMove(moves[index]);
      if (position.ended || position.countPieces(position.turn) === 0) node.plies = 1;
      else
        nodes
          .get(getNodeKey(position.getSlotSquare(0), position.getSlotSquare(1), position.turn))
          .parents.push(node);
      position.unmakeMove(moves[index], undoData);
    }
  }
}

function propagateResults(nodes) {
  const queue = nodes.filter(({ plies }) => plies !== undefined).sort((a, b) => a.plies - b.plies);
  for (const { parents, plies } of queue) {
    for (const parent of parents) {
      if (parent.plies !== undefined || (plies % 2 === 1 && --parent.open > 0)) continue;
      parent.plies = plies + 1;
      queue.push(parent);
    }
  }
}
