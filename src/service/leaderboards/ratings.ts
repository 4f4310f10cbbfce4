import { NEW_RATING } from './board-keys.ts';

/** An estimate of a player's strength in the Weng-Lin model: its mean and standard deviation. */
export interface Skill {
  readonly mu: number;
  readonly sigma: number;
}

/** Returns each seat's skill after a match that ended with these ranks. */
export type RateFunction = (skills: readonly Skill[], ranks: readonly number[]) => Skill[];

export const NEW_SKILL: Skill = { mu: 25, sigma: 25 / 3 };

const POINTS_PER_MU = 40;

/** The number that players see. */
export function getRating({ mu }: Skill): number {
  return Math.round(NEW_RATING + POINTS_PER_MU * (mu - NEW_SKILL.mu));
}

export function getSkillMean(rating: number): number {
  return NEW_SKILL.mu + (rating - NEW_RATING) / POINTS_PER_MU;
}

/** Loaded at the first result, since the library would add a fifth to the server's start-up time. */
export async function loadRateFunction(): Promise<RateFunction> {
  const { rate } = await import('openskill');
  return (skills, ranks) => {
    const teams = skills.map(({ mu, sigma }) => [{ mu, sigma }]);
    return rate(teams, { rank: [...ranks] }).map(([skill]) => skill);
  };
}
