/** Installs, builds and serves a peer, in a scratch folder that later runs use again. */
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { FastifyInstance } from 'fastify';
import { createServer } from '../../../engine/server/http/server.ts';
import { compressAssets } from '../../compress-assets.js';
import type { BenchServer } from '../bench-server.ts';
import type { Site } from './site.ts';

const REACT = { react: '18.3.1', 'react-dom': '18.3.1' };

const PACKAGES = {
  amis: {
    ...REACT,
    amis: '6.13.0',
    'amis-core': '6.13.0',
    'amis-ui': '6.13.0',
    // amis imports these without declaring them.
    'mobx-react-lite': '2.2.2',
    'react-is': '18.3.1',
  },
  'react-admin': {
    ...REACT,
    'react-admin': '5.15.7',
    '@mui/material': '9.6.0',
    '@mui/icons-material': '9.6.0',
    '@tanstack/react-query': '5.109.0',
    'react-router-dom': '7.18.8',
  },
};

export type Peer = keyof typeof PACKAGES;

/** Some of amis's dependencies declare only React 16, though they run on 18. */
const INSTALL = ['install', '--legacy-peer-deps', '--ignore-scripts', '--no-audit', '--loglevel=error'];

const INDEX = `<!doctype html><html lang="zh-CN"><meta charset="utf-8"><link rel="icon" href="data:,">
<script type="module" src="./main.jsx"></script><body style="margin: 0"><div id="root"></div></body></html>`;

/** Writes the files and runs the step, unless it has already finished with the same files. */
async function once(
  root: string,
  files: Record<string, string>,
  step: () => Promise<unknown>,
): Promise<void> {
  const mark = join(root, `${Object.keys(files)[0]}.done`);
  const hash = createHash('sha256').update(JSON.stringify(files)).digest('hex');
  if (existsSync(mark) && (await readFile(mark, 'utf8')) === hash) return;
  await mkdir(root, { recursive: true });
  await writeFile(mark, '');
  for (const [name, content] of Object.entries(files)) await writeFile(join(root, name), content);
  await step();
  await writeFile(mark, hash);
}

async function built(peer: Peer, site: Site): Promise<string> {
  const root = join(tmpdir(), 'qiping-peers', peer);
  const manifest = { 'package.json': JSON.stringify({ private: true, dependencies: PACKAGES[peer] }) };
  await once(root, manifest, () => promisify(execFile)('npm', INSTALL, { cwd: root }));
  const sources = {
    'main.jsx': await readFile(join(import.meta.dirname, 'apps', `${peer}.jsx`), 'utf8'),
    'site.json': JSON.stringify(site),
    'index.html': INDEX,
  };
  await once(root, { ...sources, ...manifest }, async () => {
    const { build } = await import('vite');
    await build({
      root,
      configFile: false,
      logLevel: 'error',
      define: { 'process.env.NODE_ENV': '"production"' },
      oxc: { jsx: { development: false } },
      // amis's style sheet has rules for Internet Explorer that are not valid CSS.
      css: { lightningcss: { errorRecovery: true } },
    });
    await compressAssets(join(root, 'dist/assets'));
  });
  return join(root, 'dist');
}

/** Serves the peer's files from Qiping's own server, so that all three apps get assets and rows in the same way. */
export async function servePeer({ runtime }: BenchServer, peer: Peer, site: Site): Promise<FastifyInstance> {
  const server = await createServer(runtime, { webRoot: await built(peer, site) });
  // amis compiles its templates in the browser.
  server.addHook('onRequest', async (_, reply) => reply.raw.removeHeader('content-security-policy'));
  await server.listen({ port: 0, host: '127.0.0.1' });
  return server;
}
