import type { Base } from '@platformatic/kafka';
import { GridplayError, getErrorMessage } from '../../core/index.ts';

/** Converts an error of one Kafka client to an error whose message names the cause. */
export type ErrorTranslator = (error: unknown) => GridplayError;

/** The client's message for a request whose connection ended before the response. */
const CONNECTION_CLOSED = 'Connection closed';

export function createSettingsError(message: string): GridplayError {
  return new GridplayError('bad-settings', message);
}

/**
 * The client nests the cause under messages such as "metadata failed 3 times", beside protocol payloads that do not
 * belong in a log. It also omits errors of an established socket, such as a TLS 1.3 alert about the client certificate.
 */
export function createErrorTranslator(client: Pick<Base, 'on'>): ErrorTranslator {
  let socketError: Error | undefined;
  client.on('client:broker:connect', ({ connection }) => {
    socketError = undefined;
    connection.on('error', (error) => {
      socketError = error;
    });
  });
  return (error) => {
    const messages = new Set(collectMessages(error));
    if (messages.delete(CONNECTION_CLOSED)) {
      messages.add(
        'The broker closed the connection (it is stopping, or expects other TLS or SASL settings)',
      );
      if (socketError) messages.add(collectMessages(socketError.cause).join(': '));
    }
    return new GridplayError('kafka-failed', `Kafka: ${[...messages].join(': ')}.`);
  };
}

function collectMessages(error: unknown): string[] {
  if (error instanceof AggregateError) return error.errors.flatMap(collectMessages);
  const message = getErrorMessage(error).trim().replace(/\.$/, '');
  return error instanceof Error && error.cause ? [message, ...collectMessages(error.cause)] : [message];
}
