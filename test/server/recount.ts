import { getRating, loadRateFunction } from '../../dist/service/leaderboards/ratings.js';
import { ScoreLedger } from '../../dist/service/leaderboards/score-ledger.js';

/** Scores `results` of one game from nothing, in memory. Returns a function that gives a player's totals. */
export async function recountScores(results) {
  const ids = results.flatMap(({ players }) => players.filter((id) => id !== null));
  const newcomers = new Map(ids.map((id) => [id, []]));
  const state = { rankedPlayers: new Set(ids), newcomers, skills: [], provisionalGains: [] };
  const ledger = new ScoreLedger(state, await loadRateFunction());
  for (const result of results) ledger.apply({ game: 'game', preset: 'preset', date: 0, ...result });
  return (id) => {
    const skills = [...ledger.changedSkills.values()].filter(({ player }) => player === id);
    return {
      ratings: skills.map((skill) => ({ rating: getRating(skill), matches: skill.matches })),
      history: skills[0]?.history,
      winCount: ledger.revisions.filter(({ board, player }) => player === id && board.endsWith(' wins'))
        .length,
    };
  };
}
