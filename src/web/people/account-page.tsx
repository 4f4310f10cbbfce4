import type { ComponentChildren, VNode } from 'preact';
import type { Client } from '../../client/index.ts';
import {
  clearStoredPlayer,
  getClient,
  isExternalPlayer,
  requireConnection,
  storePlayer,
} from '../online/connection.ts';
import { markSeated } from '../shell/own-tables.ts';
import { navigate } from '../shell/router.ts';
import { showToast } from '../shell/toast.tsx';
import { Await } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Form, NameInput, PasswordInput } from '../ui/form.tsx';
import { Title } from '../ui/title.tsx';
import { SignOutButton } from './account-buttons.tsx';

export function AccountPage(): VNode {
  return (
    <Await load={getClient} failureActions={<SignOutButton />}>
      {(client) => (
        <div class="page">
          <Title>Account</Title>
          <div class="columns">
            {isExternalPlayer(client) ? (
              <p>Your name and sign-in belong to this site.</p>
            ) : client.player.registered ? (
              <RegisteredSections client={client} />
            ) : (
              <GuestSections client={client} />
            )}
          </div>
          <DeletionSection client={client} />
        </div>
      )}
    </Await>
  );
}

function GuestSections({ client }: { client: Client }): VNode {
  async function register({ name, password }: Record<string, string>): Promise<void> {
    await requireConnection(client).register(name, password);
    storePlayer(client);
    navigateWithToast('/me', 'Your account is ready.');
  }
  async function signIn({ name, password }: Record<string, string>): Promise<void> {
    await requireConnection(client).signIn(name, password);
    markSeated();
    navigateWithToast('/me', 'You are signed in.');
  }
  return (
    <>
      <Section title="Register" text="Keep your ratings and matches, and play as yourself on any device.">
        <Form submitLabel="Register" onSubmit={register}>
          <NameInput initial={client.player.name} />
          <PasswordInput label="Password, at least 8 characters" name="password" isNew />
        </Form>
      </Section>
      <Section
        title="Sign in"
        text="This guest’s ratings and history stay behind. A match in play still opens from its link."
      >
        <Form submitLabel="Sign in" variant="" onSubmit={signIn}>
          <NameInput />
          <PasswordInput label="Password" name="password" />
        </Form>
      </Section>
    </>
  );
}

function RegisteredSections({ client }: { client: Client }): VNode {
  async function changePassword({ current, password }: Record<string, string>): Promise<void> {
    await requireConnection(client).changePassword(current, password);
    showToast('Your password is changed.');
  }
  async function signOutEverywhere(): Promise<void> {
    await requireConnection(client).signOut({ everywhere: true });
    clearStoredPlayer();
    navigateWithToast('/', 'You are signed out everywhere.');
  }
  return (
    <>
      <Section title="Change your password" text="This also signs out your other devices.">
        <Form submitLabel="Change it" onSubmit={changePassword}>
          <PasswordInput label="Current password" name="current" />
          <PasswordInput label="New password, at least 8 characters" name="password" isNew />
        </Form>
      </Section>
      <Section title="Sign out" text={`You are signed in as ${client.player.name}.`}>
        <div class="row">
          <SignOutButton client={client} />
          <Button onClick={signOutEverywhere}>Sign out everywhere</Button>
        </div>
      </Section>
    </>
  );
}

function DeletionSection({ client }: { client: Client }): VNode {
  async function deleteAccount({ password }: Record<string, string>): Promise<void> {
    await requireConnection(client).deleteAccount(password);
    clearStoredPlayer();
    navigateWithToast('/', 'Your account is deleted.');
  }
  return (
    <Section
      title="Delete your account"
      text="Your name and ratings are erased, and any match in play is resigned."
    >
      <div class="row">
        <DialogButton variant="danger" icon="trash" label="Delete my account" title="Delete your account?">
          {() => (
            <Form submitLabel="Delete it for good" onSubmit={deleteAccount}>
              <p>This cannot be undone. Games saved on this device stay.</p>
              {client.player.registered && <PasswordInput label="Password" name="password" />}
            </Form>
          )}
        </DialogButton>
      </div>
    </Section>
  );
}

function Section({
  title,
  text,
  children,
}: {
  title: string;
  text: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card stack" aria-label={title}>
      <h2>{title}</h2>
      <p class="muted">{text}</p>
      {children}
    </section>
  );
}

function navigateWithToast(path: string, message: string): void {
  navigate(path);
  showToast(message);
}
