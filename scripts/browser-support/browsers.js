/** The oldest browsers that the web app supports, and what MDN's compatibility data says that they lack. */
import { createRequire } from 'node:module';
import { castArray } from 'lodash-es';

/** @typedef {import('@mdn/browser-compat-data').Identifier} Feature */

/** app/web/index.html tells any older browser that it is not supported. */
const OLDEST = /** @type {const} */ ([
  ['chrome', 86],
  ['safari', 15],
  ['safari_ios', 15],
]);

export const SUPPORTED = 'Chromium 86 and Safari 15';

/** The same browsers in Vite's notation. Firefox 85 is the oldest that index.html accepts. */
export const BUILD_TARGETS = ['chrome86', 'safari15', 'ios15', 'firefox85'];

/** @type {(name: string) => import('@mdn/browser-compat-data').CompatData} */
const require = createRequire(import.meta.url);
export const compatData = require('@mdn/browser-compat-data');

/**
 * Whether a supported browser lacks the feature under its standard name. One that is not known is not missing.
 * @param {Feature | undefined} feature
 */
export function isMissing(feature) {
  const support = feature?.__compat?.support;
  if (!support) return false;
  return OLDEST.some(
    ([browser, version]) =>
      !castArray(support[browser] ?? []).some(
        ({ version_added: added, prefix, alternative_name: otherName, flags }) =>
          added && !prefix && !otherName && !flags && parseFloat(added.replace('≤', '')) <= version,
      ),
  );
}

/**
 * @param {Feature | undefined} feature
 * @returns {[name: string, part: Feature][]}
 */
export function partsOf(feature) {
  const parts = Object.entries(feature ?? {}).filter(([name]) => name !== '__compat');
  return /** @type {[string, Feature][]} */ (parts);
}
