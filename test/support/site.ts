import { once } from 'node:events';
import { createServer } from 'node:http';
import { build } from 'esbuild';

/** A module and all that it imports, as one script for a browser. */
export async function bundleForBrowser(settings) {
  const defaults = { bundle: true, format: 'esm', write: false, metafile: true, logLevel: 'silent' };
  const { outputFiles, metafile } = await build({ ...defaults, ...settings });
  return { code: outputFiles[0].text, inputs: Object.values(metafile.outputs)[0].inputs };
}

/** Serves `code` at /main.js, and a page that runs it at any other path. */
export async function serveScript(code) {
  const site = createServer(({ url }, response) => {
    const isScript = url === '/main.js';
    response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
    response.end(isScript ? code : '<!doctype html><body><script type="module" src="/main.js"></script>');
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${site.address().port}`, close: () => site.close().closeAllConnections() };
}
