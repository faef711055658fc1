import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SetupError } from '../../engine/server/errors.ts';
import { entitiesOf, loadValidSchemas } from '../assemble.ts';
import { describeDraft, draftFile, draftMigration } from '../tables.ts';
import type { Command } from './command.ts';

export const migration: Command = {
  usage: '[--write [NAME]]',
  summary:
    'Prints the next migration: what the entities declare and the migrations so far do not create. --write saves it in the --schemas folder.',
  positionals: [0, 1],
  flags: ['write'],
  async run({ setup, positionals: [name], flag }) {
    const folder = flag('write') ? setup.schemas : undefined;
    if (!folder && (flag('write') || name))
      throw new SetupError('To save the draft, run: qiping migration --write [NAME] --schemas DIR');
    if (name !== undefined && !/^[\w-]{1,60}$/.test(name))
      throw new SetupError(`Name the migration with letters, digits and hyphens, not "${name}".`);
    const draft = await draftMigration(entitiesOf(loadValidSchemas(setup)), setup.schemas);
    console.log(describeDraft(draft));
    if (!folder || draft.statements.length === 0) return;
    const { place, text } = draftFile(draft, folder, name ?? 'entities');
    const path = join(folder, place);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
    console.log(`Wrote ${path}. Read it: the next start applies it, and it cannot be edited after that.`);
  },
};
