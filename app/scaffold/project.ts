/** The files of a blank project. */
import { realpathSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { deburr, kebabCase } from 'lodash-es';
import { baseLanguage, ENGINE_LANGUAGE, FALLBACK_LANGUAGE } from '../../engine/schema/languages.ts';
import { packagePath } from '../../engine/server/package-path.ts';
import { type Project, PROJECT_FILE } from '../project.ts';
import { editorSettings } from './editor-settings.ts';
import type { Files } from './scaffold.ts';

export type NewProject = Required<Pick<Project, 'title' | 'timeZone' | 'languages'>>;

const readme = (title: string): string => `# ${title}

A Qiping project. \`qiping.json\` describes it, and \`schemas/\` declares its entities, pages and roles.

\`\`\`sh
npm install
npx qiping init     # once; prints the one-time password of admin
npx qiping serve --watch
\`\`\`

Stop the server, add a first entity with its list, and start the server again:

\`\`\`sh
npx qiping new entity item code:code name
npm test
\`\`\`

The database and the uploaded files are in \`.data/\`. The manual is in \`node_modules/qiping/docs/\`.

\`package.json\` links to the copy of Qiping that created this project. To use the project on another machine, install a tarball or a git URL of Qiping instead.
`;

/** The folder must exist, since the path from it to this package follows symbolic links. */
export function buildProjectFiles(folder: string, { title, timeZone, languages }: NewProject): Files {
  const path = realpathSync(folder);
  const name = kebabCase(deburr(basename(path)).replace(/[^\w-]+/g, ' ')) || 'project';
  const manifest = {
    name,
    private: true,
    type: 'module',
    scripts: { start: 'qiping serve', test: 'qiping check --strict && qiping smoke --demo' },
    dependencies: { qiping: `file:${relative(path, packagePath()).replaceAll(sep, '/')}` },
  };
  const project = { title, modules: ['core'], schemas: 'schemas', plugins: [], timeZone, languages };
  // The framework's own texts exist in these two. Any other language shows English until its file is filled in.
  const toTranslate = languages.filter(
    (tag) => ![ENGINE_LANGUAGE, FALLBACK_LANGUAGE].includes(baseLanguage(tag)),
  );
  return {
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
    [PROJECT_FILE]: project,
    'schemas/module.json': { title },
    ...Object.fromEntries(toTranslate.map((language) => [`schemas/locales/${language}.json`, {}])),
    'README.md': readme(title),
    '.gitignore': 'node_modules/\n.data/\n.demo/\n',
    '.vscode/settings.json': editorSettings,
  };
}
