/** Generates the tests of forms and transitions from the schemas, and runs them. Each starts from the same rows. */
import { type Caller, publicCaller } from '../../schema/caller.ts';
import { ALWAYS, type Page, type WriteEndpoint } from '../../schema/model.ts';
import { catalogFor, type Runtime } from '../../server/runtime.ts';
import { type Result, runCheck } from '../smoke.ts';
import { type Accepted, isAccepted } from './fill-in.ts';
import { checkOutcome } from './outcome-checks.ts';
import { refusalChecks } from './refusal-checks.ts';
import { findAcceptedSubmission } from './find-submission.ts';
import { type WriteGroup, groupWrites } from './write-groups.ts';
import { SandboxServer } from './sandbox-server.ts';
import { validationChecks } from './validation-checks.ts';
import { send } from './submission.ts';
import { withoutScope } from '../../schema/access.ts';

export interface TestedWrite extends WriteEndpoint {
  /** The caller whose submission was accepted, if any. */
  caller?: Caller;
  /** The first says whether it was accepted. */
  results: [Result, ...Result[]];
}

/**
 * Creates a row for each entity that has none. It repeats, because an entity may need rows in those that it refers to.
 */
async function populate(server: SandboxServer, creates: WriteGroup[]): Promise<void> {
  const { caller } = withoutScope({ caller: publicCaller }, 'a row of any unit will do');
  const waiting = [];
  for (const write of creates) {
    const { entity } = write[0].action;
    if ((await server.rows(caller, { entity, where: ALWAYS, select: {} }, 1)).length > 0) continue;
    // What goes wrong here is reported by the write's own test.
    const result = await server
      .withRollback(() => findAcceptedSubmission(server, write, [], 0))
      .catch(() => undefined);
    if (isAccepted(result)) await send(server, result);
    else waiting.push(write);
  }
  if (waiting.length < creates.length) await populate(server, waiting);
}

async function testWrite(server: SandboxServer, write: WriteGroup, all: WriteGroup[]): Promise<TestedWrite> {
  let accepted = undefined as Accepted | undefined;
  const results = [
    await runCheck({
      name: 'is accepted, and reads back',
      async run() {
        const result = await findAcceptedSubmission(server, write, all);
        if (!isAccepted(result)) return result.reason;
        accepted = result;
        return checkOutcome(result);
      },
    }),
  ];
  const checks = accepted
    ? [...refusalChecks(server, accepted), ...(await validationChecks(server, accepted))]
    : [];
  for (const check of checks) results.push(await server.withRollback(() => runCheck(check)));
  const { page, action } = accepted ?? write[0];
  const named = results.map((result) => ({
    ...result,
    name: `${action.name} ${result.name}`,
  })) as TestedWrite['results'];
  return { page, action, caller: accepted?.caller, results: named };
}

/**
 * Tests each write of these pages once, as one of the `users`. All is rolled back, except uploaded files and used ids.
 */
export async function smokeWrites(
  runtime: Runtime,
  webRoot: string,
  users: Caller[],
  pages: Page[],
): Promise<TestedWrite[]> {
  const chosen = groupWrites(pages);
  if (chosen.length === 0) return [];
  const all = groupWrites([...catalogFor(runtime).pages.values()]);
  const server = await SandboxServer.open(runtime, webRoot, users);
  try {
    await populate(
      server,
      all.filter(([{ action }]) => action.kind === 'create' && !action.entity.store),
    );
    const tested = [];
    for (const write of chosen) tested.push(await server.withRollback(() => testWrite(server, write, all)));
    return tested;
  } finally {
    await server.close();
  }
}
