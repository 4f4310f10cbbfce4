import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative, sep } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { defineConfig, type Plugin, transformWithOxc } from 'vite';
import { BROWSER_TARGETS } from './src/server/browser-targets.ts';

const SERVER = 'http://127.0.0.1:8080';

export default defineConfig({
  root: 'src/web',
  plugins: [createEmojiPlugin(), createServiceWorkerPlugin(), createCompressionPlugin()],
  // Nothing is inlined: the content security policy refuses a font in a data URL.
  build: {
    target: BROWSER_TARGETS,
    outDir: '../../dist/web',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
  // Only the page names files by absolute paths, so the server can put the app under a prefix.
  experimental: { renderBuiltUrl: (_file, { hostType }) => ({ relative: hostType !== 'html' }) },
  worker: { format: 'es' },
  server: { proxy: { '/api': SERVER, '/code': SERVER, '/ws': { target: SERVER, ws: true } } },
});

/** `import lion from 'virtual:noto/lion'` gives the address of that Noto emoji as an SVG file. */
function createEmojiPlugin(): Plugin {
  const prefix = 'virtual:noto/';
  return {
    name: 'noto-art',
    resolveId: (id) => (id.startsWith(prefix) ? `\0${id}` : undefined),
    load(id) {
      if (!id.startsWith(`\0${prefix}`)) return undefined;
      const name = id.slice(prefix.length + 1);
      const { icons, width, height } = createRequire(import.meta.url)('@iconify-json/noto/icons.json');
      const source = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}">${icons[name].body}</svg>`;
      if (this.environment.mode === 'dev') {
        return `export default "data:image/svg+xml,${encodeURIComponent(source)}"`;
      }
      const file = this.emitFile({ type: 'asset', name: `${name}.svg`, source });
      return `export default import.meta.ROLLUP_FILE_URL_${file}`;
    },
  };
}

/** Writes the service worker last, because it holds the list of everything else. */
function createServiceWorkerPlugin(): Plugin {
  return {
    name: 'service-worker',
    async writeBundle({ dir = '' }) {
      const files = listFiles(dir).filter((file) => !/nunito-(?!latin-wght)/.test(file));
      const hash = createHash('sha256');
      for (const file of files) hash.update(readFileSync(file));
      const paths = files.map((file) => `/${relative(dir, file).replaceAll(sep, '/')}`);
      const source = join(import.meta.dirname, 'src/web/service-worker.ts');
      const { code } = await transformWithOxc(readFileSync(source, 'utf8'), source, {
        target: BROWSER_TARGETS,
        define: { BUILD: JSON.stringify(hash.digest('hex').slice(0, 12)), FILES: JSON.stringify(paths) },
      });
      writeFileSync(join(dir, 'service-worker.js'), code);
    },
  };
}

function createCompressionPlugin(): Plugin {
  return {
    name: 'compressed-copies',
    writeBundle: {
      sequential: true,
      handler({ dir = '' }) {
        for (const file of listFiles(dir).filter((name) => /\.(js|css|svg|html)$/.test(name))) {
          const bytes = readFileSync(file);
          const params = { [constants.BROTLI_PARAM_QUALITY]: 10 };
          writeFileSync(`${file}.gz`, gzipSync(bytes, { level: 9 }));
          writeFileSync(`${file}.br`, brotliCompressSync(bytes, { params }));
        }
      },
    },
  };
}

function listFiles(directory: string): string[] {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}
