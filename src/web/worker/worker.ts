import { type BotRequest, BotRunner, loadBot } from '../../bots/index.ts';
import { type AnyGame, GridplayError, getErrorMessage } from '../../core/index.ts';
import type { JobReply, JobRequest } from './worker-client.ts';

type Jobs = Record<string, (input: never, report: (progress: unknown) => void) => unknown>;

const modules = import.meta.glob<{ game: AnyGame } & Jobs>('../games/*/jobs.ts');
const botRunner = new BotRunner();

addEventListener('message', async ({ data: { id, game, job, input } }: MessageEvent<JobRequest>) => {
  const postReply = (message: JobReply): void => postMessage(message);
  try {
    const module = await (modules[`../games/${game}/jobs.ts`]?.() ?? loadHostedJobs(game));
    const runJob = { ...createBotJobs(module.game), ...module }[job];
    postReply({ id, result: await runJob(input as never, (progress) => postReply({ id, progress })) });
  } catch (error) {
    postReply({
      id,
      error: {
        code: error instanceof GridplayError ? error.code : 'job-failed',
        message: getErrorMessage(error),
      },
    });
  }
});

async function loadHostedJobs(path: string): Promise<{ game: AnyGame } & Jobs> {
  return { game: (await import(/* @vite-ignore */ path)).default };
}

function createBotJobs(game: AnyGame): Jobs {
  return {
    prepare: async (bot: string) => void (await loadBot(game, bot)),
    answer: (request: BotRequest) => botRunner.handleRequest(game, request),
  };
}
