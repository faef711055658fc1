/** Fails the build when the web app, or a library in it, uses what a supported browser lacks. */
import { Buffer } from 'node:buffer';
import { relative } from 'node:path';
import { kebabCase } from 'lodash-es';
import { SUPPORTED } from './browsers.js';
import { unsupportedCss } from './unsupported-css.js';
import { unsupportedJs } from './unsupported-js.js';

/**
 * Known false positives by package. The library tests for the feature first, never reaches that code in this app, or
 * has a function of its own by that name.
 * @type {Record<string, string[] | undefined>}
 */
const HARMLESS = {
  '@ant-design/pro-table': ['.exitFullscreen', '.requestFullscreen'],
  '@dnd-kit/core': ['Sensor'],
  '@rc-component/async-validator': ['regex lookbehind'],
  '@rjsf/core': ['.requestSubmit'],
  echarts: ['.union', 'Scheduler'],
  'hls.js': ['.randomUUID'],
  zrender: ['.union'],
};

/** @param {string} id */
const packageOf = (id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? '';

/** @param {import('vite').Rolldown.OutputChunk[]} chunks */
function scriptFaults(chunks) {
  const modules = chunks.flatMap((chunk) =>
    Object.entries(chunk.modules).map(([id, { code }]) => ({ id, code: code ?? '' })),
  );
  const polyfills = modules.filter(({ id }) => id.includes('/core-js/modules/'));
  /** @param {string} feature */
  const isPolyfilled = (feature) =>
    polyfills.some(({ id }) =>
      id.endsWith(`.${feature.split('.').filter(Boolean).map(kebabCase).join('.')}.js`),
    );
  return modules
    .filter(({ id }) => packageOf(id) !== 'core-js')
    .flatMap(({ id, code }) =>
      unsupportedJs(code)
        .filter((feature) => !isPolyfilled(feature) && !HARMLESS[packageOf(id)]?.includes(feature))
        .map((feature) => `${relative(process.cwd(), id)}: ${feature}`),
    );
}

/** @type {import('vite').Plugin} */
export const checkBrowserSupport = {
  name: 'check-browser-support',
  enforce: 'post',
  generateBundle(_options, bundle) {
    const files = Object.values(bundle);
    const styleFaults = files.flatMap((file) =>
      file.type === 'asset' && file.fileName.endsWith('.css')
        ? unsupportedCss(Buffer.from(file.source).toString()).map(
            ({ feature, where }) => `${file.fileName}: ${feature} in ${where}`,
          )
        : [],
    );
    const faults = [...scriptFaults(files.filter((file) => file.type === 'chunk')), ...styleFaults];
    if (faults.length === 0) return;
    this.error(
      `The web app must run on ${SUPPORTED}, which lack the following. Write it another way, or add a polyfill to app/web/polyfills.ts.\n${faults.join('\n')}`,
    );
  },
};
