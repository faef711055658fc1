import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { SetupError } from '../../engine/server/errors.ts';
import { shellQuote } from '../command-line.ts';
import { validateLanguages, validateTimeZone } from '../locale.ts';
import { createFiles } from '../scaffold/folder.ts';
import { buildProjectFiles, type NewProject } from '../scaffold/project.ts';
import { commaList } from '../scaffold/scaffold.ts';
import type { Command, Invocation } from './command.ts';

function assertEmpty(folder: string): void {
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory()) throw new SetupError(`${folder} is a file. Name a new folder.`);
  // A repository is often made or cloned before its project.
  if (readdirSync(folder).some((name) => name !== '.git'))
    throw new SetupError(`${folder} is not empty, so nothing was written. Name a new folder.`);
}

/** A machine's zone may be unset, or an abbreviation that a project cannot use. */
function machineTimeZone(): string {
  const { timeZone = '' } = new Intl.DateTimeFormat().resolvedOptions();
  return validateTimeZone(timeZone) ? 'UTC' : timeZone;
}

function readOptions({ value }: Invocation, name: string): NewProject {
  const title =
    value('title')?.trim() || name.replace(/[-_]+/g, ' ').replace(/^./, (first) => first.toUpperCase());
  const timeZone = value('time-zone') ?? machineTimeZone();
  const languages = commaList(value('languages')) ?? ['en'];
  const problems = { 'time-zone': validateTimeZone(timeZone), languages: validateLanguages(languages) };
  for (const [option, problem] of Object.entries(problems))
    if (problem) throw new SetupError(`--${option}: ${problem}`);
  return { title, timeZone, languages };
}

export const create: Command = {
  usage: 'DIR [--title TEXT] [--time-zone NAME] [--languages A,B]',
  summary:
    "Starts a blank project in a new folder. By default it is in English and in this machine's time zone.",
  positionals: [1, 1],
  values: ['title', 'time-zone', 'languages'],
  async run(invocation) {
    const [folder = ''] = invocation.positionals;
    if (!folder) throw new SetupError('Name the folder of the new project.');
    assertEmpty(folder);
    const project = readOptions(invocation, basename(resolve(folder)));
    mkdirSync(folder, { recursive: true });
    await createFiles(folder, buildProjectFiles(folder, project));
    console.log(`
Next:
  cd ${shellQuote(folder)}
  npm install
  npx qiping init     # prints the one-time password of admin
  npx qiping serve

Its README.md goes on to a first entity.`);
  },
};
