import type { Layer } from '../load/layers.ts';
import { type Problem, suggest } from '../load/problem.ts';
import type { RegistryNames } from '../model.ts';

/** The page that a plugin's route names in `access` must exist in at least one region. */
export function checkRoutePages({ routePages }: RegistryNames, layers: Layer[]): Problem[] {
  const known = new Set(layers.filter(({ kind }) => kind === 'page').map(({ name }) => name));
  return routePages
    .filter(({ page }) => !known.has(page))
    .map(({ page, ...place }) => ({
      severity: 'error',
      ...place,
      message: `Unknown page "${page}". ${suggest(page, known)}`,
    }));
}
