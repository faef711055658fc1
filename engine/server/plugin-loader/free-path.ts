import { escapeRegExp } from 'lodash-es';
import { Endpoints } from '../../schema/link/endpoints.ts';
import { ENGINE_PATHS } from '../../schema/protocol.ts';
import type { Route } from '../request-context.ts';
import { SetupError } from '../errors.ts';

type Endpoint = Pick<Route, 'method' | 'path'>;

/** The router ignores case, and would prefer a plugin's fixed path to one with a :placeholder. */
function matchesPath({ path: pattern }: Endpoint, path: string): boolean {
  return new RegExp(`^${escapeRegExp(pattern).replace(/:\w+/g, '[^/]+')}$`, 'i').test(path);
}

/** A plugin only adds. A path that a schema declares is not known yet, and is reported by `check`. */
export function assertPathIsFree({ method, path }: Endpoint, builtIn: Endpoint[], added: Endpoint[]): void {
  if (new Endpoints(ENGINE_PATHS).isHandledByCode(path) || builtIn.some((route) => matchesPath(route, path)))
    throw new SetupError(`${path} is answered by Qiping itself. Use a path under /api/plugins/.`);
  if (added.some((route) => route.method === method && matchesPath(route, path)))
    throw new SetupError(`${method} ${path} is a plugin's route already. Use another path.`);
}
