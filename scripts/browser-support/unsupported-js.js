/** Vite rewrites new syntax for old browsers, but not built-ins and regular expressions. This finds those by name. */
import { castArray, uniq } from 'lodash-es';
import { compatData, isMissing, partsOf } from './browsers.js';

const { api, javascript } = compatData;
const builtins = partsOf(javascript.builtins);
const supportedBuiltins = builtins.filter(([, builtin]) => !isMissing(builtin));

/** A method's name does not say which object it belongs to, so only the objects that every page uses are checked. */
const COMMON_OBJECTS = [
  'AbortSignal',
  'Blob',
  'CanvasRenderingContext2D',
  'Crypto',
  'Document',
  'Element',
  'HTMLElement',
  'HTMLFormElement',
  'HTMLInputElement',
  'Response',
];

/** @param {import('./browsers.js').Feature} member */
const isOnPrototype = (member) =>
  castArray(member.__compat?.spec_url ?? []).some((url) => url.includes('prototype'));

/**
 * The app never uses these objects' new methods, whose common names, such as `resize` and `toArray`, would give false
 * positives.
 */
const RARE_OBJECTS = /^(ArrayBuffer|SharedArrayBuffer|Iterator|Uint8Array)$/;

const methods = [
  ...supportedBuiltins
    .filter(([name]) => !RARE_OBJECTS.test(name))
    .flatMap(([, builtin]) => partsOf(builtin).filter(([, member]) => isOnPrototype(member))),
  ...COMMON_OBJECTS.flatMap((name) => partsOf(api[name])),
];
const supportedMethods = new Set(methods.filter(([, member]) => !isMissing(member)).map(([name]) => name));

/** Such as `.toSorted`, `Object.hasOwn` and `structuredClone`. */
const MISSING = new Set([
  ...methods.filter(([name]) => !supportedMethods.has(name)).map(([name]) => `.${name}`),
  ...[...builtins, ...partsOf(api)].flatMap(([owner, feature]) => [
    ...(isMissing(feature) ? [owner] : []),
    ...partsOf(feature)
      .filter(([, member]) => isMissing(member))
      .map(([name]) => `${owner}.${name.replace(/_static$/, '')}`),
  ]),
  ...partsOf(api.Window)
    .filter(([, member]) => member.__compat?.status?.experimental === false && isMissing(member))
    .map(([name]) => name),
]);

const COMMENT_LINE = /^\s*(?:\/\/|\/?\*).*$/gm;
const CALL = /(?:\b([A-Z]\w*))?(\.)?\b([A-Za-z]\w*)(?:\?\.)?\(/g;
const LOOKBEHIND = /\(\?<[=!]/;

/**
 * What a module calls that a supported browser lacks.
 * @param {string} text
 */
export function unsupportedJs(text) {
  const code = text.replace(COMMENT_LINE, '').replace(/\b(?:window|globalThis)\./g, '');
  /** @param {string} name */
  const isOwn = (name) => new RegExp(`\\b(?:class|const|function|let|var) ${name}\\b`).test(code);
  const called = [...code.matchAll(CALL)].flatMap(([, owner, dot, name = '']) => {
    if (!dot) return MISSING.has(name) && !isOwn(name) ? name : [];
    if (owner && MISSING.has(`${owner}.${name}`)) return isOwn(owner) ? [] : `${owner}.${name}`;
    return MISSING.has(`.${name}`) ? `.${name}` : [];
  });
  return uniq([...called, ...(LOOKBEHIND.test(code) ? ['regex lookbehind'] : [])]);
}
