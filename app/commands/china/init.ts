import { SetupError } from '../../../engine/server/errors.ts';
import { isDivision } from '../../../plugins/china/division-code.ts';
import { addDivisions, isPartOfProvince, LISTED_NAMES } from '../../../plugins/china/server/divisions.ts';
import type { Command, Invocation } from '../command.ts';
import { type HomeRegion, init as base, runInit } from '../init.ts';
import { readDivisionNames } from './division-list.ts';

/** An installation starts with its own divisions, and those of every region that has files. */
async function readHomeRegion({ value }: Invocation): Promise<HomeRegion> {
  const [asked, file] = [value('region') ?? '', value('divisions')];
  if (!isDivision(asked))
    throw new SetupError(
      `--region takes the six-digit code of a province, a city or a district; "${asked}" is not one.`,
    );
  const code = isPartOfProvince(asked) ? `${asked.slice(0, 2)}0000` : asked;
  const names = file ? await readDivisionNames(file) : LISTED_NAMES;
  const name = value('name')?.trim() || names[code];
  if (!name)
    throw new SetupError(
      `The list of divisions has no ${code}. If the code is right, give the division's name with --name.`,
    );
  if (code !== asked) console.log(`${asked} holds only a part of ${name}, so the region is ${code}.`);
  return {
    code,
    name,
    addRows: ({ db, runtime }) =>
      addDivisions(db, [code, ...runtime.schemas.regions], { ...names, [code]: name }),
  };
}

export const init: Command = {
  ...base,
  usage: '--region CODE [--name NAME] [--divisions FILE]',
  values: ['region', 'name', 'divisions'],
  run: async (invocation) => runInit(invocation, await readHomeRegion(invocation)),
};
