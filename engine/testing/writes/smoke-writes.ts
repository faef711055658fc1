/** Generates the tests of forms and transitions from the schemas, and runs them. Each starts from the same rows. */
import { type Caller, publicCaller } from '../../schema/caller.ts';
import { ALWAYS, type Page, type WriteEndpoint } from '../../schema/model.ts';
import { catalogFor, type Runtime } from '../../server/runtime.ts';
import { type Result, resultOf } from '../smoke.ts';
import { type Accepted, isAccepted } from './fill-in.ts';
import { checkOutcome } from './outcome-checks.ts';
import { refusalChecks } from './refusal-checks.ts';
import { search } from './search.ts';
import { type Shared, writesOn } from './shared.ts';
import { Stage } from './stage.ts';
import { send } from './submission.ts';
import { withoutScope } from '../../schema/access.ts';

export interface Tested extends WriteEndpoint {
  /** The caller whose submission was accepted, if any. */
  caller?: Caller;
  /** The first says whether it was accepted. */
  results: [Result, ...Result[]];
}

/**
 * Creates a row for each entity that has none. It repeats, because an entity may need rows in those that it refers to.
 */
async function populate(stage: Stage, creates: Shared[]): Promise<void> {
  const { caller } = withoutScope({ caller: publicCaller }, 'a row of any unit will do');
  const waiting = [];
  for (const write of creates) {
    const { entity } = write[0].action;
    if ((await stage.rows(caller, { entity, where: ALWAYS, select: {} }, 1)).length > 0) continue;
    // What goes wrong here is reported by the write's own test.
    const trial = await stage.undoing(() => search(stage, write, [], 0)).catch(() => undefined);
    if (isAccepted(trial)) await send(stage, trial);
    else waiting.push(write);
  }
  if (waiting.length < creates.length) await populate(stage, waiting);
}

async function testWrite(stage: Stage, write: Shared, all: Shared[]): Promise<Tested> {
  let accepted = undefined as Accepted | undefined;
  const results = [
    await resultOf({
      name: 'is accepted, and reads back',
      async run() {
        const trial = await search(stage, write, all);
        if (!isAccepted(trial)) return trial.reason;
        accepted = trial;
        return checkOutcome(trial);
      },
    }),
  ];
  for (const check of accepted ? refusalChecks(stage, accepted) : [])
    results.push(await stage.undoing(() => resultOf(check)));
  const { page, action } = accepted ?? write[0];
  const named = results.map((result) => ({
    ...result,
    name: `${action.name} ${result.name}`,
  })) as Tested['results'];
  return { page, action, caller: accepted?.caller, results: named };
}

/**
 * Tests each write of these pages once, as one of the `users`. All is rolled back, except uploaded files and used ids.
 */
export async function smokeWrites(
  runtime: Runtime,
  webRoot: string,
  cast: Caller[],
  pages: Page[],
): Promise<Tested[]> {
  const chosen = writesOn(pages);
  if (chosen.length === 0) return [];
  const all = writesOn([...catalogFor(runtime).pages.values()]);
  const stage = await Stage.open(runtime, webRoot, cast);
  try {
    await populate(
      stage,
      all.filter(([{ action }]) => action.kind === 'create' && !action.entity.store),
    );
    const tested = [];
    for (const write of chosen) tested.push(await stage.undoing(() => testWrite(stage, write, all)));
    return tested;
  } finally {
    await stage.close();
  }
}
