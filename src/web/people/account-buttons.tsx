import type { VNode } from 'preact';
import type { Client } from '../../client/index.ts';
import { clearStoredPlayer, isExternalPlayer, isSignedIn, requireConnection } from '../online/connection.ts';
import { navigate } from '../shell/router.ts';
import { showToast } from '../shell/toast.tsx';
import { Button } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Form, NameInput } from '../ui/form.tsx';

export function RenameButton({ client, onRenamed }: { client: Client; onRenamed?(): void }): VNode | null {
  if (isExternalPlayer(client)) return null;
  return (
    <DialogButton small icon="pencil" label="Change your name" title="Change your name">
      {(close) => (
        <Form
          submitLabel="Save"
          onSubmit={({ name }) => requireConnection(client).rename(name).then(close).then(onRenamed)}
        >
          <NameInput initial={client.player.name} />
          {client.player.registered && <p class="muted">It is also the name that you sign in with.</p>}
        </Form>
      )}
    </DialogButton>
  );
}

const REVOKE_TIMEOUT_MS = 1500;

/** Signs this browser out with or without a connection. With one, the server also revokes the token. */
export function SignOutButton({ client }: { client?: Client }): VNode | null {
  async function signOut(): Promise<void> {
    if (client?.status === 'online') {
      const timeout = new Promise((resolve) => setTimeout(resolve, REVOKE_TIMEOUT_MS));
      await Promise.any([client.signOut(), timeout]);
    }
    clearStoredPlayer();
    navigate('/');
    showToast('You are signed out.');
  }
  return isSignedIn() ? <Button onClick={signOut}>Sign out here</Button> : null;
}
