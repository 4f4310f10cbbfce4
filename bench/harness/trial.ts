// One run of one workload for one contender. Each has a new process, so none inherits another's heap or JIT.
import { WORKLOADS } from '../workloads.ts';
import { respondToParent } from './processes.ts';
import type { Settings } from './workload.ts';

await respondToParent(
  ({ name, contender, settings }: { name: string; contender: string; settings: Settings }) =>
    WORKLOADS[name].measure(contender, settings),
);
