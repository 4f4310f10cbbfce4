import { expect, test } from 'vitest';
import { TableRegistry } from '../../dist/service/table/table-registry.js';

// The ports are stubs, because the lease must be lost at an exact point of the load.
test.each(['claim', 'loadTable'])('a table is not served if the lease is lost during %s', async (phase) => {
  const createPort = (name, result) => async () => {
    if (name === phase) registry.evictAll();
    return result;
  };
  const registry = new TableRegistry({
    membership: { node: 'node.1', claim: createPort('claim', { owner: 'node.1', isAdopted: true }) },
    store: { loadTable: createPort('loadTable', { entries: [] }) },
    notices: { on() {} },
    scheduler: { now: () => 0, onOutageChange() {} },
  });
  await expect(registry.locate('table', () => {})).rejects.toMatchObject({ code: 'table-unavailable' });
  expect(registry.size).toBe(0);
});
