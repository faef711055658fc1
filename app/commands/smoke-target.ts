/** Chooses the server that `smoke` tests: a deployed one, or a private one on a database or on a throwaway demo. */
import { sql } from 'kysely';
import { MANAGER } from '../../engine/schema/caller.ts';
import { catalogFor, type Runtime } from '../../engine/server/runtime.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { choosePages } from '../../engine/testing/choose-pages.ts';
import { connectToTarget } from '../../engine/testing/deployed-target.ts';
import { startTarget } from '../../engine/testing/local-target.ts';
import type { ListedPage, Target } from '../../engine/testing/page-under-test.ts';
import { findAccount } from '../../plugins/login/server/accounts.ts';
import { closeSession, openSession } from '../../plugins/login/server/sessions.ts';
import { loadValidSchemas, WEB_ROOT } from '../assemble.ts';
import { demoRegionFor, fillDemo } from '../demo/index.ts';
import { assertRegionCode, type Invocation, withRuntime } from './command.ts';

/** Enough for every page to have rows, and few enough for all of a list's to be compared. */
const FILLINGS = 6000;

export interface SmokeSetup {
  target: Target;
  /** The pages that the command line selects. */
  pages: ListedPage[];
  /** Describes the server in the reports. */
  description: string;
  /** Present only where the database is thrown away afterwards. */
  throwaway?: Runtime;
}

type Work = (smokeSetup: SmokeSetup) => Promise<number>;

async function managerToken(runtime: Runtime): Promise<string> {
  const roles = [...catalogFor(runtime).roles.values()].filter(({ kind }) => kind === MANAGER);
  const account = await findAccount(runtime, sql`role in (${sql.join(roles.map(({ name }) => name))})`);
  if (!account) throw new SetupError('The database has no system manager to test as. ');
  return openSession(runtime.database.sql, account.id, 'browser');
}

function suggestRegion({ schemas }: Runtime, id: string): string | undefined {
  const owner = schemas.regions.find((region) => schemas.catalog(region).pages.has(id));
  return owner && `Region ${owner} has it: add --region ${owner}.`;
}

async function withPrivateServer(
  { positionals: names, value }: Invocation,
  opened: Runtime,
  isThrowaway: boolean,
  work: Work,
): Promise<number> {
  // The manager, the simulated callers and the public all get the installation's region. It is changed in memory only.
  const region = value('region') ?? opened.installation.region;
  const runtime = { ...opened, installation: { ...opened.installation, region } };
  const token = await managerToken(runtime);
  const target = await startTarget(runtime, WEB_ROOT, token);
  try {
    return await work({
      target,
      pages: choosePages(target.pages, names, (id) => suggestRegion(runtime, id)),
      description: isThrowaway ? 'a throwaway demo' : 'a private server on the database',
      throwaway: isThrowaway ? runtime : undefined,
    });
  } finally {
    await Promise.all([target.close(), closeSession(runtime.database.sql, token)]);
  }
}

async function withDeployedServer(
  { positionals: names, value, flag }: Invocation,
  url: string,
  work: Work,
): Promise<number> {
  if (flag('demo') || value('data'))
    throw new SetupError('--url tests a server that is running, so it takes neither --demo nor --data.');
  const token = (value('token') ?? process.env.QIPING_TOKEN)?.trim();
  if (!token)
    throw new SetupError(
      '--url needs a token, in QIPING_TOKEN or --token. `qiping token LOGIN` on that server prints one.',
    );
  const target = await connectToTarget(url, token, value('region'));
  return work({ target, pages: choosePages(target.pages, names), description: target.origin });
}

export async function withSmokeSetup(invocation: Invocation, work: Work): Promise<number> {
  const { setup, value, flag } = invocation;
  const [url, region] = [value('url'), value('region')];
  if (region !== undefined) assertRegionCode(region, loadValidSchemas(setup));
  if (url !== undefined) return withDeployedServer(invocation, url, work);
  if (value('token') !== undefined) throw new SetupError('--token is for a deployed server. Add its --url.');

  if (!flag('demo') && (value('data') ?? setup.databaseUrl)) {
    const code = await withRuntime(setup, async (runtime) =>
      runtime.installation.isInstalled ? withPrivateServer(invocation, runtime, false, work) : undefined,
    );
    if (code !== undefined) return code;
    console.log('That database is empty, so a throwaway demo is tested instead.');
  }
  return withRuntime({ ...setup, data: undefined, databaseUrl: undefined }, async (runtime) => {
    await fillDemo(runtime, { region: await demoRegionFor(runtime, region), fillings: FILLINGS });
    return withPrivateServer(invocation, runtime, true, work);
  });
}
