import { randomUUID } from 'node:crypto';
import { compact, range } from 'lodash-es';
import { type Caller, ORDINARY } from '../schema/caller.ts';
import { getOrThrow } from '../schema/fields.ts';
import { grantableOn } from '../schema/link/role.ts';
import type { Entity } from '../schema/model.ts';
import { endsInAccount, endsInCreator, roleScopeOf } from '../schema/scope-paths.ts';
import { LOG_TABLE } from '../server/audit-log.ts';
import { createServer } from '../server/http/server.ts';
import { catalogFor, type Runtime } from '../server/runtime.ts';
import type { Authenticate } from '../server/plugin.ts';
import { authorizationHeader, type Target } from './page-under-test.ts';
import { tableChecks } from './table-checks.ts';

/** No account can have this name. */
export const SIMULATED_USER = '(smoke)';

/** Each kind of user other than the manager, with a scope that matches no row. */
export function outOfScopeKinds({ schemas }: Runtime): [kind: string, reach: Caller['reach']][] {
  if (schemas.organisations.size === 0) return [[ORDINARY, undefined]];
  return [...schemas.organisations.values()].map(({ kind, byRegion }) => [
    kind,
    byRegion ? { startsWith: randomUUID() } : { equals: Number.MAX_SAFE_INTEGER },
  ]);
}

/** A reach that takes in the first organisations of the kind, so that only a role's own scope can hide their rows. */
function wideReach({ schemas }: Runtime, kind: string): Caller['reach'] {
  return schemas.organisations.get(kind)?.byRegion ? { startsWith: '' } : { oneOf: range(1, 100) };
}

function seesOnlyOwnRows(entity: Entity, role: string): boolean {
  return roleScopeOf(entity, role)?.every((path) => endsInAccount(path) || endsInCreator(path)) ?? false;
}

/**
 * Starts a private server on the runtime. Its simulated callers exist only in memory, so any page can be tested without
 * adding a role or an account to the database.
 */
export async function startTarget(
  runtime: Runtime,
  webRoot: string,
  manager: string,
): Promise<Target & { close: () => Promise<void> }> {
  const { registry } = runtime;
  const { pages, disabled, region, roles } = catalogFor(runtime);
  const grants = new Map([...pages.values()].map((page) => [page.id, new Set(grantableOn(page))]));

  const callersByToken = new Map<string, Caller>();
  const tokenOf = (
    caller: Pick<Caller, 'kind' | 'grants' | 'reach' | 'features'> & { role?: string },
  ): string => {
    const token = randomUUID();
    callersByToken.set(token, {
      role: SIMULATED_USER,
      ...caller,
      login: SIMULATED_USER,
      name: SIMULATED_USER,
    });
    return token;
  };
  // Looking the manager's session up for every call would be a fifth of the database's work.
  for (const authenticate of registry.authenticators) {
    const caller = await authenticate(manager, runtime, { isPolling: false });
    if (caller) callersByToken.set(manager, caller);
  }
  // The configuration is reloaded when a page is opened, and is reused for that page's other requests.
  const authenticateSimulated: Authenticate = (token, { configuration }, { path }) => {
    const caller = callersByToken.get(token);
    const revision = path?.startsWith('/api/pages') ? undefined : configuration.revision;
    return Promise.resolve(caller && { ...caller, revision });
  };
  const authenticators = [authenticateSimulated, ...registry.authenticators];
  const unlimited = { calls: Number.MAX_SAFE_INTEGER, exports: Number.MAX_SAFE_INTEGER };
  const server = await createServer(
    { ...runtime, registry: { ...registry, authenticators } },
    { webRoot, publicLimits: unlimited },
  );
  const kinds = outOfScopeKinds(runtime);
  const origin = await server.listen({ port: 0, host: '127.0.0.1' });
  return {
    origin,
    token: manager,
    region: region.code,
    pages: [...pages.values()].map((page) => ({
      ...page,
      // Only the demo promises rows for every page.
      mayBeEmpty: page.mayBeEmpty || !runtime.installation.demo,
      isSwitchedOff: disabled.has(page.id),
      showsLog: (page.report?.sides ?? [page.list]).map(({ entity }) => entity.table).includes(LOG_TABLE),
    })),
    isDeployed: false,
    simulatedCallers: {
      withoutPages: tokenOf({ kind: kinds[0]?.[0] ?? '' }),
      outOfScope(id) {
        const { hasSource, list, report, needs } = getOrThrow(pages, id);
        const entities = (report?.sides ?? [list]).map(({ entity }) => entity);
        const limited = kinds.filter(
          ([kind]) => hasSource && entities.every(({ scope }) => scope.get(kind) !== 'all'),
        );
        const unassigned = [...roles.values()].filter(
          ({ name }) => hasSource && entities.every((entity) => seesOnlyOwnRows(entity, name)),
        );
        const access = { grants, features: compact([needs]) };
        return Object.fromEntries([
          ...limited.map(([kind, reach]) => [kind, tokenOf({ kind, reach, ...access })] as const),
          ...unassigned.map(
            ({ kind, name }) =>
              [name, tokenOf({ kind, role: name, reach: wideReach(runtime, kind), ...access })] as const,
          ),
        ]);
      },
    },
    tableChecks: (tested) => tableChecks(runtime, getOrThrow(pages, tested.page.id), tested),
    fetch: (url, token) => fetch(origin + url, { headers: authorizationHeader(token) }),
    close: () => server.close(),
  };
}
