import { AtRule, parse } from 'postcss';
import { compatData, isMissing } from './browsers.js';

const { css } = compatData;

/** A browser that lacks one of these skips the declaration, and the page only looks a little plainer. */
const COSMETIC = new Set([
  'accent-color',
  'break-after: avoid',
  'break-before: avoid',
  'cursor',
  'outline',
  'overflow-wrap: anywhere',
  'overscroll-behavior',
  'resize',
  'scroll-behavior',
  'scrollbar-color',
  'scrollbar-width',
  'text-align-last',
  'text-wrap',
]);

const NEW_UNIT = /\d((?:[dls]v|cq)(?:[whib]|min|max)|r?lh)\b/g;

/** @type {(text: string, pattern: RegExp) => string[]} */
const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, name = '']) => name);

/** @param {import('postcss').Rule} rule */
function inSelectors({ selectors }) {
  // Without such a rule the browser draws its own focus ring. In a selector list, it would invalidate the other
  // selectors too.
  const isForFocusRing = selectors.every((selector) => selector.includes(':focus-visible'));
  return captured(selectors.join(), /:([a-z][a-z-]*)/g)
    .filter((name) => isMissing(css.selectors?.[name]) && !(isForFocusRing && name === 'focus-visible'))
    .map((name) => `:${name}`);
}

/** @param {import('postcss').Declaration} declaration */
function inDeclaration({ prop, value, parent }) {
  const isPrefixedToo = parent?.some((other) => other.type === 'decl' && other.prop === `-webkit-${prop}`);
  if (isPrefixedToo || COSMETIC.has(prop) || COSMETIC.has(`${prop}: ${value}`)) return [];
  // A flex container takes these only from Chromium 93. flex-start and flex-end do for a grid too.
  if (/^(align|justify|place)-/.test(prop) && /^(start|end)$/.test(value)) return [`${prop}: ${value}`];
  const property = css.properties?.[prop];
  if (isMissing(property)) return [prop];
  return [
    ...(isMissing(property?.[value]) ? [`${prop}: ${value}`] : []),
    ...captured(value, /([a-z][a-z-]*)\(/g)
      .filter((name) => isMissing(css.types?.[name] ?? css.types?.color?.[name]))
      .map((name) => `${name}()`),
    ...captured(value, NEW_UNIT),
  ];
}

/**
 * What a style sheet uses that a supported browser lacks.
 * @param {string} text
 * @returns {{ feature: string, where: string }[]}
 */
export function unsupportedCss(text) {
  /** @type {{ feature: string, where: string }[]} */
  const found = [];
  parse(text).walk((node) => {
    // Safari takes the paper's size and margins from its print dialog.
    if ([node, node.parent].some((each) => each instanceof AtRule && each.name === 'page')) return;
    if (node.type === 'atrule' && isMissing(css['at-rules']?.[node.name]))
      found.push({ feature: `@${node.name}`, where: node.params });
    if (node.type === 'rule')
      found.push(...inSelectors(node).map((feature) => ({ feature, where: node.selector })));
    if (node.type === 'decl') {
      const where = node.parent?.type === 'rule' ? node.parent.selector : node.toString();
      found.push(...inDeclaration(node).map((feature) => ({ feature, where })));
    }
  });
  return found;
}
