/** Fails the build when the web app, or a library in it, uses what a supported browser lacks. */
import { Buffer } from 'node:buffer';
import { relative } from 'node:path';
import { kebabCase } from 'lodash-es';
import { SUPPORTED } from './browsers.js';
import { unsupportedCss } from './unsupported-css.js';
import { unsupportedJs } from './unsupported-js.js';

/**
 * Known false positives by package. The library tests for the feature first, never reaches that code in this app, has
 * a function of its own by that name, or is loaded together with a polyfill.
 * @type {Record<string, string[] | undefined>}
 */
const HARMLESS = {
  '@ant-design/pro-utils': ['.randomUUID'],
  '@dnd-kit/core': ['Sensor'],
  '@rc-component/async-validator': ['regex lookbehind'],
  '@rjsf/core': ['.requestSubmit', 'structuredClone'],
  '@rjsf/utils': ['structuredClone'],
  echarts: ['.union', 'Scheduler'],
  'hls.js': ['.randomUUID'],
  'swagger-ui-dist': ['.randomUUID', 'regex lookbehind'],
  zrender: ['.union'],
};

/** Swagger UI's styles that a supported browser skips, which costs only some spacing and its layout for narrow windows. */
const HARMLESS_IN_SWAGGER_UI = [
  ':has',
  '@container',
  'container',
  'forced-color-adjust',
  'align-items: start',
  'justify-content: start',
];

/** @param {{ feature: string, where: string }} use */
const isHarmlessCss = ({ feature, where }) =>
  where.includes('swagger-ui') && HARMLESS_IN_SWAGGER_UI.includes(feature);

/** @param {string} id */
const packageOf = (id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? '';

/** @param {import('vite').Rolldown.OutputChunk[]} chunks */
function findScriptProblems(chunks) {
  const modules = chunks.flatMap((chunk) =>
    Object.entries(chunk.modules).map(([id, { code }]) => ({ id, code: code ?? '' })),
  );
  // Only this chunk is loaded before every other.
  const polyfills = chunks.find(({ name }) => name === 'polyfills')?.moduleIds ?? [];
  /** @param {string} feature */
  const isPolyfilled = (feature) =>
    polyfills.some((id) => id.endsWith(`.${feature.split('.').filter(Boolean).map(kebabCase).join('.')}.js`));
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
    const styleProblems = files.flatMap((file) =>
      file.type === 'asset' && file.fileName.endsWith('.css')
        ? unsupportedCss(Buffer.from(file.source).toString())
            .filter((use) => !isHarmlessCss(use))
            .map(({ feature, where }) => `${file.fileName}: ${feature} in ${where}`)
        : [],
    );
    const problems = [...findScriptProblems(files.filter((file) => file.type === 'chunk')), ...styleProblems];
    if (problems.length === 0) return;
    this.error(
      `The web app must run on ${SUPPORTED}, which lack the following. Write it another way, or add a polyfill to app/web/polyfills.ts.\n${problems.join('\n')}`,
    );
  },
};
