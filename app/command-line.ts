import { parseArgs } from 'node:util';
import { workingProject } from './project-file.ts';

/** The options that a suggested command repeats, because the schemas may fail `check` without them. */
const REPEATED_OPTIONS = {
  plugin: { type: 'string', multiple: true },
  upstream: { type: 'string', multiple: true },
} as const;

export function shellQuote(word: string): string {
  return /^[\p{L}\p{N}_./:-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Formats a command for the user to paste into a shell. It repeats the running command's --plugin and --upstream. */
export function commandLine(command: string, folder?: string, args = process.argv.slice(2)): string {
  const { plugin = [], upstream = [] } = parseArgs({ args, options: REPEATED_OPTIONS, strict: false }).values;
  const schemas = folder && folder !== workingProject().schemas ? [folder] : [];
  const options = Object.entries({ schemas, plugin, upstream }).flatMap(([name, values]) =>
    values.map((value) => `--${name} ${shellQuote(String(value))}`),
  );
  return ['qiping', command, ...options].join(' ');
}
