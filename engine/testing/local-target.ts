import { randomUUID } from 'node:crypto';
import { grantsOn } from '../schema/link/role.ts';
import type { Caller } from '../schema/caller.ts';
import type { CallerKind } from '../schema/model.ts';
import { createServer } from '../server/http/server.ts';
import type { Platform } from '../server/platform.ts';
import type { Target } from './subject.ts';

/** No role file can have this name. */
const EVERY_PAGE = '(smoke)';

/** A reach that no row is within. */
function emptyReach(kind: CallerKind): Caller['reach'] {
  return 'unit' in kind ? { equals: Number.MAX_SAFE_INTEGER } : { startsWith: randomUUID() };
}

/**
 * Starts a private server on the platform. Its strangers and outsiders exist only in its memory,
 * so that any page can be tested, granted to a role or not, without adding an account to the database.
 */
export async function startTarget(
  platform: Platform,
  webRoot: string,
  manager: string,
): Promise<Target & { close: () => Promise<void> }> {
  const { schemas, installation, parts } = platform;
  const { pages, roles } = schemas.catalog(installation.region);
  const grants = new Map([...pages.values()].map((page) => [page.id, new Set(grantsOn(page))]));
  roles.set(EVERY_PAGE, { name: EVERY_PAGE, title: EVERY_PAGE, kind: '', grants });

  const standIns = new Map<string, Caller>();
  const tokenOf = (caller: Pick<Caller, 'kind' | 'role' | 'reach'>): string => {
    const token = randomUUID();
    standIns.set(token, { ...caller, login: EVERY_PAGE, name: EVERY_PAGE });
    return token;
  };
  const authenticators = [(token: string) => Promise.resolve(standIns.get(token)), ...parts.authenticators];
  const unlimited = { calls: Number.MAX_SAFE_INTEGER, exports: Number.MAX_SAFE_INTEGER };
  const server = await createServer(
    { ...platform, parts: { ...parts, authenticators } },
    { webRoot, publicLimits: unlimited },
  );
  const kinds = Object.entries(parts.names.callerKinds);
  return {
    origin: await server.listen({ port: 0, host: '127.0.0.1' }),
    manager,
    stranger: tokenOf({ kind: kinds[0]?.[0] ?? '', role: '' }),
    outsidersOf({ hasSource, list }) {
      const limited = kinds.filter(([kind]) => hasSource && list.entity.scope.get(kind) !== 'all');
      return Object.fromEntries(
        limited.map(([kind, about]) => [kind, tokenOf({ kind, role: EVERY_PAGE, reach: emptyReach(about) })]),
      );
    },
    close: () => server.close(),
  };
}
