import { moveToPostgres } from '../../adapters/postgres/move.ts';
import { describeCluster } from '../../adapters/postgres/store.ts';
import { openRedisCoordination } from '../../adapters/redis/coordination.ts';
import { NodeDirectory } from '../../service/cluster/node-directory.ts';
import { systemTime } from '../../service/ports/time-source.ts';
import { print, printJson } from '../output.ts';

interface Flags {
  readonly data: string;
  readonly postgres: string;
  readonly redis: string;
  readonly json?: boolean;
}

export async function moveData({ data, postgres, json }: Flags): Promise<void> {
  const rows = await moveToPostgres(data, postgres);
  if (json) printJson({ rows });
  else print(`Copied ${rows.matches} matches and ${rows.players} players. ${data} still has them too.`);
}

export async function listSessions({ postgres, redis, json }: Flags): Promise<void> {
  const cluster = await describeCluster(postgres);
  const coordination = await openRedisCoordination(redis, cluster.name, systemTime);
  const directory = new NodeDirectory(coordination.cache);
  const nodes = await Promise.all(
    cluster.nodes.map(async (node) => ({ node, sessions: await directory.getSessions(node) })),
  );
  await coordination.close();
  if (json) return printJson({ nodes });
  for (const { node, sessions } of nodes) {
    print(`Node ${node}: ${sessions.length} connections`);
    for (const { player, roundTripMs = '?', inputs, inputGapMs = '?' } of sessions) {
      print(`  ${player}  round trip ${roundTripMs} ms, ${inputs} inputs, ${inputGapMs} ms apart`);
    }
  }
}
