import { createHmac, hash, pbkdf2Sync, randomBytes } from 'node:crypto';

const SCRAM_ITERATION_COUNT = 4096;

/**
 * The server side of one SASL exchange: PLAIN (RFC 4616) or SCRAM (RFC 5802). `handleMessage` returns the reply to a
 * client message, or undefined if authentication failed.
 */
export function createSaslServer({ mechanism, username, password }) {
  const server = {
    mechanism,
    isAuthenticated: false,
    handleMessage: mechanism === 'PLAIN' ? handlePlainMessage : handleClientFirstMessage,
  };
  return server;

  function handlePlainMessage(message) {
    server.isAuthenticated = message === `\0${username}\0${password}`;
    return server.isAuthenticated ? '' : undefined;
  }

  function handleClientFirstMessage(message) {
    const [, clientFirst, escapedName, clientNonce] = /^n,,(n=([^,]*),r=([^,]*))$/.exec(message) ?? [];
    if (escapedName?.replaceAll('=2C', ',').replaceAll('=3D', '=') !== username) return undefined;
    const salt = randomBytes(16);
    const nonce = clientNonce + randomBytes(16).toString('hex');
    const serverFirst = `r=${nonce},s=${salt.toString('base64')},i=${SCRAM_ITERATION_COUNT}`;
    server.handleMessage = (clientFinal) =>
      handleClientFinalMessage(clientFinal, { salt, nonce, transcript: `${clientFirst},${serverFirst}` });
    return serverFirst;
  }

  function handleClientFinalMessage(message, { salt, nonce, transcript }) {
    const [withoutProof, proof] = message.split(',p=');
    const bitCount = Number(mechanism.slice(-3));
    const digest = `sha${bitCount}`;
    const sign = (key, text) => createHmac(digest, key).update(text).digest();
    const saltedPassword = pbkdf2Sync(password, salt, SCRAM_ITERATION_COUNT, bitCount / 8, digest);
    const authMessage = `${transcript},${withoutProof}`;
    const clientKey = sign(saltedPassword, 'Client Key');
    const signature = sign(hash(digest, clientKey, 'buffer'), authMessage);
    const expectedProof = clientKey.map((byte, index) => byte ^ signature[index]).toString('base64');
    // librdkafka before 2.6.1 sends its own nonce twice, so only the end is compared.
    server.isAuthenticated = withoutProof.endsWith(nonce) && proof === expectedProof;
    if (!server.isAuthenticated) return undefined;
    return `v=${sign(sign(saltedPassword, 'Server Key'), authMessage).toString('base64')}`;
  }
}
