/**
 * Which nodes are alive, and which one owns each table. A node's id is its fencing token: the store refuses
 * every commit from an id whose lease has been revoked, and only then can its tables fail over to other nodes.
 */
export interface Membership {
  /** The node's pub/sub address, a dot, and a number that increases each time it joins. */
  readonly node: string;
  /** Every live node, this one included. */
  readonly nodes: readonly string[];
  /** This node allocates the channel numbers that equal `slot` modulo `slotCount`. */
  readonly slot: number;
  readonly slotCount: number;
  listen(listener: MembershipListener): void;
  /** Reads the list of nodes now, rather than at the next heartbeat. */
  refresh(): void;
  /** Takes ownership of a table unless a live node has it. Resolves to undefined if there is no such table. */
  claim(table: string): Promise<Claim | undefined>;
  leave(): Promise<void>;
}

export interface Claim {
  readonly owner: string;
  /** Whether the table has just failed over from a node that is gone. */
  readonly isAdopted: boolean;
}

export interface MembershipListener {
  /** While it is false, this node's heartbeat does not advance the cluster's service time. */
  isServing(): boolean;
  onServiceTime(serviceTime: number): void;
  onNodesRemoved(nodes: readonly string[]): void;
  /** This node's lease was revoked. It joins again, under a new id, once the promise has resolved. */
  onExpelled(): Promise<void>;
}

export function getNodeAddress(node: string): string {
  return node.slice(0, node.lastIndexOf('.'));
}
