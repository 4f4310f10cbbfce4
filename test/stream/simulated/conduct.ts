// Simulated patterns of wins, losses and refusals, as `match-finished` events in which the subject has seat 0.

const sampleActionCount = (random) => Math.round(9 + random.sampleLogNormal(20, 0.6));
const pickStranger = (random) => `stranger-${random.draw(5000)}`;

const createPlayer = (random, style) => ({
  rival: pickStranger,
  matchmade: 1,
  wins: random.sampleRange(0.3, 0.7),
  quits: random.sampleRange(0, 0.15),
  refused: () => random.draw(3),
  ...style,
});
const pickFriend = () => 'friend';
const createFedPlayer = (random, style) =>
  createPlayer(random, { matchmade: 0, quits: random.sampleRange(0.8, 1), wins: 1, ...style });

export const honest = {
  'meets strangers': (random) => createPlayer(random),
  'beats one friend again and again': (random) =>
    createPlayer(random, { rival: pickFriend, matchmade: 0, wins: 0.95 }),
  'hosts tables that strangers leave': (random) =>
    createPlayer(random, { matchmade: 0, wins: 0.8, quits: random.sampleRange(0.1, 0.3) }),
  'mistypes a lot': (random) =>
    createPlayer(random, { refused: () => Math.round(random.sampleLogNormal(8, 0.7)) }),
};

export const assisted = {
  'fed by a second account': (random) => createFedPlayer(random, { rival: pickFriend }),
  'takes turns with a partner': (random) => createFedPlayer(random, { rival: pickFriend, wins: 0.5 }),
  'fed by throwaway guests': (random) => createFedPlayer(random, { rival: pickStranger }),
  'probes the rules': (random) =>
    createPlayer(random, { refused: () => Math.round(random.sampleLogNormal(80, 1)) }),
};

export const disguised = {
  'fed in matches of full length': (random) => createFedPlayer(random, { rival: pickFriend, quits: 0 }),
};

export function playMatch([{ rival, matchmade, wins, quits, refused }], random) {
  const isShort = random.sampleBoolean(quits);
  const actions = isShort ? random.draw(7) : sampleActionCount(random);
  const winner = random.sampleBoolean(wins) ? 0 : 1;
  const queuedMs = random.sampleBoolean(matchmade) ? 1000 : undefined;
  const seats = ['subject', rival(random)].map((player, seat) => ({
    player,
    queuedMs,
    actions,
    refused: seat === 0 ? refused() : 0,
    forfeited: seat !== winner && (isShort || random.sampleBoolean(0.5)) ? 'resigned' : undefined,
  }));
  return [{ seats, outcome: { winners: [winner] }, leaderboards: ['wins'] }];
}
