import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { createSaslServer } from './sasl.ts';

export const API_KEYS = {
  produce: 0,
  fetch: 1,
  listOffsets: 2,
  metadata: 3,
  offsetCommit: 8,
  offsetFetch: 9,
  findCoordinator: 10,
  joinGroup: 11,
  syncGroup: 14,
  saslHandshake: 17,
  apiVersions: 18,
  saslAuthenticate: 36,
};
const ERROR_CODES = { unsupportedMechanism: 33, unsupportedVersion: 35, authenticationFailed: 58 };
const MAX_VERSIONS = new Map([
  // The mock's later responses are malformed.
  [API_KEYS.listOffsets, 3],
  // The proxy parses only these versions.
  [API_KEYS.metadata, 2],
  [API_KEYS.syncGroup, 3],
  [API_KEYS.apiVersions, 2],
  [API_KEYS.saslHandshake, 1],
  [API_KEYS.saslAuthenticate, 1],
  // Later versions need topic ids, which Metadata v2 lacks.
  [API_KEYS.produce, 12],
  [API_KEYS.fetch, 12],
  [API_KEYS.offsetCommit, 9],
  [API_KEYS.offsetFetch, 9],
]);
/** The mock rejects a follower's SyncGroup that arrives after the leader's, so the leader's is delayed. */
const LEADER_SYNC_DELAY_MS = 300;

/**
 * A listener in front of one plaintext broker, which replaces the broker's advertised port with its own.
 * - `tls`: options of `tls.createServer`. The proxy then terminates TLS.
 * - `sasl`: `{ mechanism, username, password }`. The proxy then forwards only after authentication.
 * - `partitionCount`: hides the later partitions of a topic. It can be changed on the returned object.
 * - `requests` lists the API key of every request.
 */
export async function startKafkaProxy(brokerAddress, { tls, sasl, partitionCount } = {}) {
  const { hostname, port: brokerPort } = new URL(`kafka://${brokerAddress}`);
  const sockets = new Set();
  const server = tls ? createTlsServer(tls, handleConnection) : createServer(handleConnection);
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const proxy = {
    address: `${hostname}:${port}`,
    partitionCount,
    requests: [],
    requestByteCount: 0,
    dropConnections() {
      for (const socket of sockets) socket.destroy();
    },
    close() {
      server.close();
      proxy.dropConnections();
    },
  };
  return proxy;

  function handleConnection(client) {
    const broker = connect({ host: hostname, port: Number(brokerPort), noDelay: true });
    client.setNoDelay();
    client.on('error', () => {}).on('close', () => broker.destroy());
    broker.on('error', () => {}).on('close', () => client.destroy());
    const apiKeysByCorrelationId = new Map();
    const saslServer = sasl && createSaslServer(sasl);
    let forwarded = Promise.resolve();

    readFrames(client, (frame) => {
      const request = parseRequest(frame);
      const { apiKey, version, correlationId } = request;
      const respond = (...parts) => writeFrame(client, encodeInt32(correlationId), ...parts);
      proxy.requests.push(apiKey);
      proxy.requestByteCount += frame.length;
      if (apiKey === API_KEYS.apiVersions && version > MAX_VERSIONS.get(apiKey))
        return respond(encodeInt16(ERROR_CODES.unsupportedVersion), encodeApiRanges([[apiKey, 0, 2]]));
      if (apiKey !== API_KEYS.apiVersions && saslServer && !saslServer.isAuthenticated) {
        const response = handleSaslRequest(saslServer, request);
        return response ? respond(...response) : client.destroy();
      }
      apiKeysByCorrelationId.set(correlationId, apiKey);
      const isLeaderSync = apiKey === API_KEYS.syncGroup && countAssignments(request) > 0;
      forwarded = forwarded.then(async () => {
        if (isLeaderSync) await sleep(LEADER_SYNC_DELAY_MS);
        writeFrame(broker, frame);
      });
    });

    readFrames(broker, (frame) => {
      const correlationId = frame.readInt32BE(0);
      const apiKey = apiKeysByCorrelationId.get(correlationId);
      apiKeysByCorrelationId.delete(correlationId);
      if (apiKey === API_KEYS.apiVersions) return writeFrame(client, ...limitApiVersions(frame));
      if (apiKey === API_KEYS.metadata || apiKey === API_KEYS.findCoordinator) {
        const addressIndex = frame.indexOf(Buffer.concat([Buffer.from(hostname), encodeInt32(brokerPort)]));
        if (addressIndex !== -1) frame.writeInt32BE(port, addressIndex + hostname.length);
      }
      if (apiKey === API_KEYS.metadata && proxy.partitionCount) limitPartitions(frame, proxy.partitionCount);
      writeFrame(client, frame);
    });
  }
}

/** The response's fields, or undefined for a request that is not allowed before authentication. */
function handleSaslRequest(saslServer, { apiKey, version, body }) {
  if (apiKey === API_KEYS.saslHandshake) {
    const isSupported = body.toString('utf8', 2) === saslServer.mechanism;
    const errorCode = isSupported ? 0 : ERROR_CODES.unsupportedMechanism;
    return [encodeInt16(errorCode), encodeInt32(1), encodeString(saslServer.mechanism)];
  }
  if (apiKey !== API_KEYS.saslAuthenticate) return undefined;
  const challenge = saslServer.handleMessage(body.toString('utf8', 4));
  const sessionLifetime = Buffer.alloc(version > 0 ? 8 : 0);
  const errorCode = challenge === undefined ? ERROR_CODES.authenticationFailed : 0;
  const bytes = Buffer.from(challenge ?? '');
  return [encodeInt16(errorCode), encodeString(''), encodeInt32(bytes.length), bytes, sessionLifetime];
}

/** An ApiVersions response is: correlation id (4 bytes), error code (2), count (4), ranges (6 each), the rest. */
function limitApiVersions(frame) {
  const rangesEnd = 10 + 6 * frame.readInt32BE(6);
  const ranges = new Map(
    [API_KEYS.saslHandshake, API_KEYS.saslAuthenticate].map((key) => [key, [key, 0, 1]]),
  );
  for (let index = 10; index < rangesEnd; index += 6) {
    const [key, min, max] = [0, 2, 4].map((offset) => frame.readInt16BE(index + offset));
    ranges.set(key, [key, min, Math.min(max, MAX_VERSIONS.get(key) ?? max)]);
  }
  return [frame.subarray(0, 6), encodeApiRanges([...ranges.values()]), frame.subarray(rangesEnd)];
}

/** A Metadata v2 response for one topic ends with: name, is_internal (1 byte), partition count (4), partitions. */
function limitPartitions(frame, partitionCount) {
  const topic = /gridplay-test-[\d-]+/.exec(frame.toString('latin1'));
  if (topic) frame.writeInt32BE(partitionCount, topic.index + topic[0].length + 1);
}

/** A SyncGroup request is: group id, generation (4 bytes), member id, instance id (from v3), assignments. */
function countAssignments({ version, body }) {
  const skipString = (index) => index + 2 + Math.max(0, body.readInt16BE(index));
  const memberIdEnd = skipString(skipString(0) + 4);
  return body.readInt32BE(version >= 3 ? skipString(memberIdEnd) : memberIdEnd);
}

function parseRequest(frame) {
  const clientIdLength = Math.max(0, frame.readInt16BE(8));
  return {
    apiKey: frame.readInt16BE(0),
    version: frame.readInt16BE(2),
    correlationId: frame.readInt32BE(4),
    body: frame.subarray(10 + clientIdLength),
  };
}

function readFrames(socket, handleFrame) {
  let buffered = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    buffered = Buffer.concat([buffered, chunk]);
    // A TLS ClientHello on a plaintext listener reads as a length of over 300 MB.
    if (buffered[0] !== 0) socket.destroy();
    while (!socket.destroyed && buffered.length >= 4 && buffered.length >= 4 + buffered.readInt32BE(0)) {
      const end = 4 + buffered.readInt32BE(0);
      handleFrame(buffered.subarray(4, end));
      buffered = buffered.subarray(end);
    }
  });
}

function writeFrame(socket, ...parts) {
  const frame = Buffer.concat(parts);
  socket.write(Buffer.concat([encodeInt32(frame.length), frame]));
}

function encodeApiRanges(ranges) {
  return Buffer.concat([encodeInt32(ranges.length), ...ranges.flat().map(encodeInt16)]);
}

function encodeString(text) {
  return Buffer.concat([encodeInt16(Buffer.byteLength(text)), Buffer.from(text)]);
}

function encodeInt16(value) {
  return encodeInt32(value).subarray(2);
}

function encodeInt32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(Number(value));
  return bytes;
}
