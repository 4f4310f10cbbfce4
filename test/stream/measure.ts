import { runTrial, SCENARIOS } from './simulated/trial.ts';

// Measures the cheat detectors on simulated players: node test/stream/measure.ts [FIELD] [SEED]
// The thresholds were tuned on seeds below 100.

/** Players of each style. Jungle's are few because an engine plays and judges them. */
const PLAYERS = {
  jungle: { honest: 20, assisted: 6, disguised: 6 },
  snake: { honest: 75, assisted: 25, disguised: 10 },
  conduct: { honest: 1000, assisted: 250, disguised: 100 },
};

const [selectedName, seed = 1000] = process.argv.slice(2);
for (const [name, scenario] of Object.entries(SCENARIOS).filter(
  ([name]) => name === (selectedName ?? name),
)) {
  const groups = Object.entries(PLAYERS[name]).flatMap(([kind, players]) =>
    Object.keys(scenario[kind]).map((style) => ({ kind, style, players })),
  );
  const before = process.cpuUsage();
  const participants = await runTrial(
    scenario,
    groups.flatMap(({ style, players }) => Array(players).fill(style)),
    Number(seed),
  );
  const countFlagged = (expectedStyle) =>
    participants.filter(({ style, flags }) => style === expectedStyle && flags.size > 0).length;
  console.log(
    `${name}: ${scenario.matches} matches each, ${Math.round(process.cpuUsage(before).user / 1e6)} s of CPU`,
  );
  console.table(groups.map((group) => ({ ...group, flagged: countFlagged(group.style) })));
}
