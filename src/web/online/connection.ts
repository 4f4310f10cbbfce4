import { type Client, connect, GridplayError, type TableInfo } from '../../client/index.ts';
import { clearSeated } from '../shell/own-tables.ts';
import { BASE_PATH, restartVisit, visit } from '../shell/router.ts';
import { readStored, removeStored, subscribeToStorage, writeStored } from '../shell/storage.ts';
import { showToast } from '../shell/toast.tsx';

// The stored token identifies the player in every tab. A client with any other token is closed.

const TOKEN_ERROR_CODES = ['bad-token', 'bad-request', 'signed-out'];

let pendingConnection: Promise<Client> | undefined;
let sharedClient: Client | undefined;
/** The latest visit whose page used the client, and so must restart if the player changes. */
let dependentVisitId: number | undefined;

subscribeToStorage((key) => key === 'token' && closeStaleClient() && restartDependentVisit());

/** The client for the current page, which restarts if the player changes. Rejects while there is no connection. */
export async function getClient(): Promise<Client> {
  dependentVisitId = visit.current.id;
  return requireConnection(await getBackgroundClient());
}

/** The tab's one client, connected when first needed, as the stored player or else a new guest. */
export async function getBackgroundClient(): Promise<Client> {
  closeStaleClient();
  if (sharedClient) return sharedClient;
  pendingConnection ??= connectStoredPlayer()
    .then(shareClient)
    .finally(() => (pendingConnection = undefined));
  return pendingConnection;
}

/** A client for the guest that this browser was before a sign-in, if only that guest has a seat at the table. */
export async function connectFormerGuest(
  { players }: TableInfo,
  client: Client,
): Promise<Client | undefined> {
  const [guestId, token] = readStored('formerGuest')?.split(' ') ?? [];
  const hasSeat = (id: string): boolean => players.some((player) => player?.id === id);
  return token && hasSeat(guestId) && !hasSeat(client.player.id) ? connectWithToken(token) : undefined;
}

/** Throws if `client` is offline, since a request would otherwise be queued with no feedback. */
export function requireConnection(client: Client): Client {
  if (client.status === 'online') return client;
  throw new GridplayError('unreachable', 'There is no connection to the server. Try again soon.');
}

/** Whether the player is authenticated by the host application in which Gridplay is mounted. */
export function isExternalPlayer({ token }: Client): boolean {
  return token === '';
}

export function hasPlayer(): boolean {
  return readStored('token') !== undefined;
}

/** Whether the stored player has an account, as last seen. It needs no connection. */
export function isSignedIn(): boolean {
  return readStored('registered') !== undefined;
}

export function storePlayer({ token, player }: Client): void {
  if (player.registered) writeStored('registered', 'true');
  else removeStored('registered');
  writeStored('token', token);
}

/** Signs this browser out, so that the next connection is a new guest's. */
export function clearStoredPlayer(): void {
  clearSeated();
  for (const key of ['token', 'registered', 'formerGuest']) removeStored(key);
  closeStaleClient();
}

async function connectStoredPlayer(): Promise<Client> {
  const token = readStored('token');
  const client = await connectWithToken(token);
  if (readStored('token') === token) {
    if (client) return client;
    endSession();
  }
  // The token was refused, or another tab has stored its own meanwhile.
  client?.close();
  return connectStoredPlayer();
}

/** Resolves to undefined if the server refuses `token`. */
async function connectWithToken(token: string | undefined): Promise<Client | undefined> {
  try {
    return await connect(location.origin + BASE_PATH, { token });
  } catch (error) {
    if (token !== undefined && isTokenError(error)) return undefined;
    throw error;
  }
}

function shareClient(client: Client): Client {
  let { token, player } = client;
  sharedClient = client;
  storePlayer(client);
  client.on('status', () => {
    if (sharedClient !== client) return;
    if (client.status === 'closed') {
      sharedClient = undefined;
      if (!isTokenError(client.error)) return;
      if (readStored('token') === token) endSession();
      restartDependentVisit();
    } else if (client.token !== token) {
      writeStored('formerGuest', `${player.id} ${token}`);
      ({ token, player } = client);
      storePlayer(client);
    }
  });
  return client;
}

/** Returns whether there was a client whose token is no longer the stored one. */
function closeStaleClient(): boolean {
  const client = sharedClient;
  if (!client || client.token === readStored('token')) return false;
  sharedClient = undefined;
  client.close();
  return true;
}

function endSession(): void {
  if (isSignedIn()) showToast('You have been signed out.');
  clearStoredPlayer();
}

function restartDependentVisit(): void {
  if (dependentVisitId === visit.current.id) restartVisit();
}

function isTokenError(error: unknown): boolean {
  return error instanceof GridplayError && TOKEN_ERROR_CODES.includes(error.code);
}
