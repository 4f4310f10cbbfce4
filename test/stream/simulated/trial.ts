import { shuffled } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { snake } from 'gridplay/snake';
import { CONDUCT_DETECTORS, HISTORY_WINDOW_SIZE } from '../../../dist/service/anti-cheat/cheat-detection.js';
import * as conductPlayers from './conduct.ts';
import * as junglePlayers from './jungle.ts';
import { createRandomSource } from './random.ts';
import * as snakePlayers from './snake.ts';

export const SCENARIOS = {
  jungle: { ...junglePlayers, seats: 2, matches: 5, detectors: jungle.detectors },
  snake: { ...snakePlayers, seats: 1, matches: 5, detectors: snake.detectors },
  conduct: { ...conductPlayers, seats: 1, matches: 30, detectors: () => CONDUCT_DETECTORS },
};

/** Creates a player for each of `styles`, plays their matches, and judges each player after every match. */
export async function runTrial(scenario, styles, seed) {
  const random = createRandomSource(seed);
  const detectors = await scenario.detectors();
  const playerFactories = { ...scenario.honest, ...scenario.assisted, ...scenario.disguised };
  const participants = styles.map((style) => ({
    style,
    player: playerFactories[style](random),
    measures: detectors.map(() => []),
    flags: new Set(),
  }));
  for (let round = 0; round < scenario.matches; round++) {
    for (const unseated = shuffled(participants, random.draw); unseated.length >= scenario.seats;) {
      const seated = unseated.splice(0, scenario.seats);
      const plays = scenario.playMatch(
        seated.map(({ player }) => player),
        random,
      );
      for (const [seat, { measures, flags }] of seated.entries()) {
        for (const [index, detector] of detectors.entries()) {
          const measure = detector.measure(plays[seat], seat);
          if (measure === undefined) continue;
          measures[index].push(measure);
          if (detector.judge(measures[index].slice(-HISTORY_WINDOW_SIZE))) flags.add(detector.name);
        }
      }
    }
  }
  return participants;
}
