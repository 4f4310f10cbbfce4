import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import staticFiles from '@fastify/static';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { getMountPrefix } from '../mount.ts';

/** A trailing full stop is no extension: a link may end with the punctuation of its sentence. */
const FILE_EXTENSION = /\.\w+$/;
const WEB_APP_DIRECTORY = fileURLToPath(new URL('../../web', import.meta.url));
export const IMMUTABLE_CACHE_CONTROL = 'public, max-age=31536000, immutable';

export async function registerWebApp(app: FastifyInstance): Promise<void> {
  await app.register(staticFiles, {
    root: WEB_APP_DIRECTORY,
    preCompressed: true,
    cacheControl: false,
    setHeaders(reply, path) {
      const isFingerprinted = /[\\/]assets[\\/][^\\/]+$/.test(path);
      reply.header('cache-control', isFingerprinted ? IMMUTABLE_CACHE_CONTROL : 'no-cache');
    },
  });
  app.get('/', { schema: { hide: true } }, sendPage);
  app.setNotFoundHandler((request, reply) => {
    const [path] = request.url.split('?');
    const isPage =
      ['GET', 'HEAD'].includes(request.method) && !path.startsWith('/api/') && !FILE_EXTENSION.test(path);
    return isPage
      ? sendPage(request, reply)
      : reply.code(404).send({ code: 'not-found', message: 'There is nothing here.' });
  });
}

/** Sends index.html. It has the web app's only absolute paths, from which the app derives its mount prefix. */
async function sendPage({ raw }: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
  const prefix = getMountPrefix(raw);
  if (prefix === '') return reply.sendFile('index.html');
  const page = await readFile(join(WEB_APP_DIRECTORY, 'index.html'), 'utf8');
  return reply
    .type('text/html; charset=utf-8')
    .header('cache-control', 'no-cache')
    .send(page.replaceAll('="/', `="${prefix}/`));
}
