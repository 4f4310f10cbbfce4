/** A consumer of the event stream: gridplay worker --consumer examples/announce-winners.js */
export const announceWinners = {
  name: 'announce-winners',
  types: ['match-finished'],
  async handle({ match, game, outcome }, { record }) {
    const { names } = await record(match);
    const winners = outcome.winners.map((seat) => names[seat]);
    console.log(JSON.stringify({ match, game, winners }));
  },
};
