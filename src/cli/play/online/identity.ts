import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Client, connect } from '../../../client/index.ts';
import { GridplayError, getErrorMessage } from '../../../core/index.ts';
import { readJson } from '../../input.ts';
import { printError } from '../../output.ts';
import { getConfigDirectory, writeAtomically } from '../files.ts';

interface Identity {
  readonly name: string;
  readonly token: string;
}

/** Connects with the token stored for `name` on `server`, or without `name` with the first stored token. */
export async function connectAs(server: string, name: string | undefined): Promise<Client> {
  const path = join(getConfigDirectory(), 'servers', `${encodeURIComponent(server)}.json`);
  const storedIdentity = readIdentities(path).find(
    (identity) => name === undefined || identity.name === name.trim(),
  );
  if (storedIdentity) {
    try {
      return await connect(server, { token: storedIdentity.token });
    } catch (error) {
      if (!(error instanceof GridplayError && error.code === 'bad-token')) throw error;
      printError(`The server no longer knows ${storedIdentity.name}, so you are a new player there.`);
    }
  }
  const client = await connect(server, { name: name ?? storedIdentity?.name });
  try {
    storeIdentity(path, { name: name?.trim() ?? client.player.name, token: client.token });
  } catch (error) {
    printError(`The server will not know you next time. ${getErrorMessage(error)}`);
  }
  return client;
}

function storeIdentity(path: string, identity: Identity): void {
  const identities = readIdentities(path);
  const index = identities.findIndex(({ name }) => name === identity.name);
  identities[index < 0 ? identities.length : index] = identity;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, identities, 0o600);
}

function readIdentities(path: string): Identity[] {
  const identities = existsSync(path) ? readJson(path) : [];
  const isValid = (identity: Identity | null): boolean =>
    typeof identity?.name === 'string' && typeof identity.token === 'string';
  if (Array.isArray(identities) && identities.every(isValid)) return identities;
  throw new GridplayError('bad-identity', `${path} is damaged. Delete it to start as a new player.`);
}
