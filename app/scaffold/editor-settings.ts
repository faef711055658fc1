import type { MetaSchemaName } from '../../engine/schema/load/meta-schemas.ts';

/** The files that each meta-schema describes, in the order of the reference's chapters. */
export const FILE_PATTERNS: Record<Exclude<MetaSchemaName, 'common'>, string[]> = {
  page: ['pages/*/*.json', 'templates/*.json'],
  entity: ['entities/*.json', 'traits/*.json'],
  dictionary: ['dictionaries/*.json'],
  dashboard: ['dashboards/*.json'],
  role: ['roles/*.json'],
  organisation: ['organisations/*.json'],
  menu: ['menu.json'],
  region: ['region.json'],
  module: ['module.json'],
  project: ['qiping.json'],
  locale: ['locales/*.json'],
};

/** Makes VS Code complete and check a project's files. */
export const editorSettings = {
  'json.schemas': Object.entries(FILE_PATTERNS).map(([name, patterns]) => ({
    fileMatch: patterns.map((pattern) => `**/${pattern}`),
    url: `./node_modules/qiping/schemas/meta/${name}.json`,
  })),
};
