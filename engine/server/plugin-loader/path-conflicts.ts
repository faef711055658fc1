/** A plugin only adds routes. A path that a schema declares is not known yet, and is reported by `check`. */
import { Endpoints } from '../../schema/link/endpoints.ts';
import { ENGINE_PATHS } from '../../schema/protocol.ts';
import { SetupError } from '../errors.ts';
import type { LoadedPlugin } from '../plugin.ts';

const RESERVED = new Endpoints([...ENGINE_PATHS, '/assets/', '/healthz']);

/** Whether one address could match both paths. The router ignores case. */
function overlap(path: string, other: string): boolean {
  const [ours = [], theirs = []] = [path, other].map((each) => each.toLowerCase().split('/'));
  return (
    ours.length === theirs.length &&
    ours.every(
      (part, index) => part === theirs[index] || part.startsWith(':') || theirs[index]?.startsWith(':'),
    )
  );
}

export function assertPathsAreFree({ routes = [] }: LoadedPlugin, others: LoadedPlugin[]): void {
  for (const [index, { method, path }] of routes.entries()) {
    const owners = others.filter((other) =>
      other.routes?.some((route) => overlap(route.path, path) && (!other.file || route.method === method)),
    );
    if (RESERVED.isHandledByCode(path) || owners.some(({ file }) => !file))
      throw new SetupError(`${path} is answered by Qiping itself. Use a path under /api/plugins/.`);
    // Within one plugin, a fixed path may stand beside a placeholder, and the router prefers it.
    const isRepeated = routes
      .slice(0, index)
      .some((route) => route.method === method && route.path.toLowerCase() === path.toLowerCase());
    if (isRepeated || owners.length > 0)
      throw new SetupError(`${method} ${path} is a plugin's route already. Use another path.`);
  }
}
