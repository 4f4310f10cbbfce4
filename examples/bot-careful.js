// A bot for any open, turn-based game. It wins when it can, and never allows a win in reply.
//   gridplay arena jungle --bot examples/bot-careful.js --bot random

/** @type {import('gridplay/bots').BotFactory} */
export default function careful({ seat, draw }) {
  function simulateAction(simulation, mover, action) {
    const fork = simulation.fork({ random: { draw } });
    fork.play(mover, action);
    return fork;
  }

  function evaluatePosition(simulation) {
    if (simulation.outcome) return simulation.outcome.winners.includes(seat) ? 1 : -1;
    const [next] = simulation.active;
    const isWinningReply = (reply) => simulateAction(simulation, next, reply).outcome?.winners.includes(next);
    return next !== seat && simulation.actions(next).some(isWinningReply) ? -1 : 0;
  }

  return {
    choose({ actions, simulation }) {
      const values = actions.map((action) => evaluatePosition(simulateAction(simulation, seat, action)));
      const best = actions.filter((_, index) => values[index] === Math.max(...values));
      return best[draw(best.length)];
    },
  };
}
