import { memoize, omit, sortBy } from 'lodash-es';
import { lineageOf } from '../region-code.ts';
import type { JsonObject } from '../json.ts';
import { LANGUAGE_TAG } from '../languages.ts';
import { parseJson } from './parse-json.ts';
import { type Problem, suggest } from './problem.ts';

export interface SchemaFile {
  /** The path that is shown in problems. */
  file: string;
  /** Its place in the layout of schemas/, such as pages/Group/Page.json. */
  place: string;
  text: string;
  /** The name of the module that it belongs to. */
  module?: string;
}

const LAYOUT = {
  entity: /^entities\/([A-Za-z]\w*)\.json$/,
  trait: /^traits\/([A-Za-z][\w-]*)\.json$/,
  dictionary: /^dictionaries\/([A-Za-z]\w*)\.json$/,
  template: /^templates\/([A-Za-z][\w-]*)\.json$/,
  page: /^pages\/([A-Za-z]\w*\/[A-Za-z]\w*)\.json$/,
  dashboard: /^dashboards\/([A-Za-z][\w-]*)\.json$/,
  role: /^roles\/([A-Za-z]\w*)\.json$/,
  organisation: /^organisations\/([A-Za-z]\w*)\.json$/,
  locale: new RegExp(`^locales/(${LANGUAGE_TAG.source.slice(1, -1)})\\.json$`),
  menu: /^(menu)\.json$/,
  region: /^(region)\.json$/,
  module: /^(module)\.json$/,
};
const EXPECTED_PATHS = [
  'entities/<name>.json',
  'traits/<name>.json',
  'dictionaries/<name>.json',
  'templates/<name>.json',
  'pages/<Group>/<Page>.json',
  'dashboards/<name>.json',
  'roles/<name>.json',
  'organisations/<name>.json',
  'locales/en.json',
  'menu.json',
  'region.json',
  'module.json',
];

export type DocumentKind = keyof typeof LAYOUT;

/** One file's contribution to a document. */
export interface Layer {
  file: string;
  kind: DocumentKind;
  name: string;
  module?: string;
  region?: string;
  json: JsonObject;
  /** The layer was published from the designer, and has no file. */
  isEdit?: true;
}

/** Where a region's version of a file lies in a folder of schemas. */
export function inRegionFolder(region: string | undefined, place: string): string {
  return region ? `regions/${region}/${place}` : place;
}

function parseLayer({ file, place, text, module }: SchemaFile): Layer | Problem {
  const [, region, inner = place] = /^regions\/(\d+)\/(.*)$/.exec(place) ?? [];
  const kind = (Object.keys(LAYOUT) as DocumentKind[]).find((each) => LAYOUT[each].test(inner));
  if (!kind) {
    const message = `No schema belongs at ${place}. ${suggest(inner, EXPECTED_PATHS)}`;
    return { severity: 'error', file, pointer: '', message };
  }
  const parsed = parseJson(text);
  if ('message' in parsed) return { severity: 'error', file, ...parsed };
  const name = (kind === 'module' && module) || inner.replace(LAYOUT[kind], '$1');
  return { file, kind, name, module, region, json: omit(parsed.json, '$schema') };
}

/** An unchanged file gives the same layer object again, so that cached merges of it are reused. */
const parseLayerCached = Object.assign(memoize(parseLayer), { cache: new WeakMap() });

export function parseLayers(files: SchemaFile[]): { layers: Layer[]; problems: Problem[] } {
  const parsed = files.map((file) => parseLayerCached(file));
  return {
    layers: parsed.filter((each) => 'json' in each),
    problems: parsed.filter((each) => 'message' in each),
  };
}

/** The layers that apply to a region, lowest priority first. Within a level they keep the order of their folders. */
export function layersFor(layers: Layer[], region: string | undefined): Layer[] {
  const levels = [undefined, ...lineageOf(region)];
  const applicable = layers.filter((layer) => levels.includes(layer.region));
  return sortBy(applicable, (layer) => levels.indexOf(layer.region));
}
