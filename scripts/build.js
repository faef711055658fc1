/** Builds the command line into dist/server and the web app into dist/web. `build.js server` builds only the first. */
import { join } from 'node:path';
import { build } from 'vite';
import { serverConfig, WEB_OUTPUT, webConfig } from './build-config.js';
import { compressAssets } from './compress-assets.js';

await build(serverConfig);
if (process.argv[2] !== 'server') {
  await build(webConfig);
  await compressAssets(join(WEB_OUTPUT, 'assets'));
}
