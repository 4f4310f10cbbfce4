import { useEffect, useState } from 'react';
import { type Client, type ConnectionStatus, connect, GridplayError } from '../client/index.ts';

export interface ClientSettings {
  /** A new guest's name. It is read once, when the connection opens. */
  readonly name?: string;
  /** Where the player's token is stored across reloads: by default `localStorage`. `null` stores none. */
  readonly storage?: Pick<Storage, 'getItem' | 'setItem'> | null;
}

export interface ClientState {
  /** Undefined until the first connection has been made. */
  readonly client?: Client;
  readonly status: ConnectionStatus;
  /** Why the client is not online. */
  readonly error?: GridplayError;
}

const CONNECTING: ClientState = { status: 'connecting' };

/** A connection for as long as the component is mounted. */
export function useClient(address: string, settings: ClientSettings = {}): ClientState {
  const [connection, setConnection] = useState<{ address: string; state: ClientState }>();
  useEffect(() => {
    let isMounted = true;
    let client: Client | undefined;
    const publishState = (state: ClientState): void => void (isMounted && setConnection({ address, state }));
    async function openConnection(): Promise<void> {
      if (!isMounted) return;
      const openedClient = await connectWithStoredToken(address, settings);
      client = openedClient;
      const publishStatus = (): void =>
        publishState({ client, status: openedClient.status, error: openedClient.error });
      openedClient.on('status', publishStatus);
      if (isMounted) publishStatus();
      else openedClient.close();
    }
    // StrictMode mounts, unmounts and mounts again at once. Deferring by a microtask avoids creating two guests.
    Promise.resolve()
      .then(openConnection)
      .catch((error) => publishState({ status: 'closed', error }));
    return () => {
      isMounted = false;
      client?.close();
      setConnection(undefined);
    };
  }, [address]);
  return connection?.address === address ? connection.state : CONNECTING;
}

/** Connects as the stored player, or as a new guest if the server does not know them. */
async function connectWithStoredToken(address: string, settings: ClientSettings): Promise<Client> {
  const { name, storage = globalThis.localStorage } = settings;
  const key = `gridplay.token ${address}`;
  const client = await connect(address, { name, token: storage?.getItem(key) ?? undefined }).catch(
    (error) => {
      if (error instanceof GridplayError && error.code === 'bad-token') return connect(address, { name });
      throw error;
    },
  );
  // Signing in changes the token, and with it the status.
  const storeToken = (): void => storage?.setItem(key, client.token);
  client.on('status', storeToken);
  storeToken();
  return client;
}
