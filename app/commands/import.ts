import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { suggest } from '../../engine/schema/load/problem.ts';
import { parseMapping } from '../../engine/server/import/import-params.ts';
import { importFile, type ImportOptions } from '../../engine/server/import/import-file.ts';
import { buildImportReply } from '../../engine/server/import/import-reply.ts';
import { createContext, type Runtime } from '../../engine/server/runtime.ts';
import { RequestError, SetupError } from '../../engine/server/errors.ts';
import { type Command, type Invocation, requireAccount, withRuntime } from './command.ts';

/** `readGiven` returns the ids that apply to every row of the file. */
export async function runImport(
  { setup, positionals: [name = '', path = ''], value, flag }: Invocation,
  readGiven: (runtime: Runtime) => Promise<ImportOptions['given']> = () => Promise.resolve({}),
): Promise<number> {
  const [login, dryRun] = [value('as'), flag('dry-run')];
  if (!login) throw new SetupError('Say who imports, with --as LOGIN.');
  const file = { name: basename(path), bytes: await readFile(path) };
  const print = (reply: object): void => console.log(JSON.stringify(reply, null, 2));

  return withRuntime(setup, async (runtime) => {
    const context = createContext(runtime, (await requireAccount(runtime, login)).caller);
    const entity = context.catalog.entities.get(name);
    if (!entity)
      throw new SetupError(`Unknown entity "${name}". ${suggest(name, context.catalog.entities.keys())}`);
    const given = await readGiven(runtime);
    try {
      const outcome = await importFile(context, entity, {
        file,
        given,
        dryRun,
        issue: flag('issue'),
        sheet: value('sheet'),
        skipHidden: flag('skip-hidden'),
        mapping: parseMapping(value('map')?.split(',') ?? [], entity, context),
      });
      print(buildImportReply(outcome, context, dryRun ? Infinity : undefined));
      return 0;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      print({ code: error.code, Message: context.t(error.phrase), sheets: error.details.sheets });
      return 1;
    }
  });
}

export const importCommand: Command = {
  usage: 'ENTITY FILE --as LOGIN [--dry-run] [--issue] [--sheet NAME] [--skip-hidden] [--map 3:FIELD,5:]',
  summary: 'Imports a spreadsheet as that user, and prints the same JSON as the HTTP call.',
  positionals: [2, 2],
  values: ['as', 'sheet', 'map'],
  flags: ['dry-run', 'issue', 'skip-hidden'],
  run: runImport,
};
