import type { Layer } from '../load/layers.ts';
import { type Problem, suggest } from '../load/problem.ts';
import type { RegistryNames } from '../model.ts';

/** Reports the pages and entities that plugins name and no file declares. One that only some regions have counts. */
export function checkPluginReferences({ references }: RegistryNames, layers: Layer[]): Problem[] {
  return references.flatMap(({ kind, name, ...position }): Problem | [] => {
    const known = new Set(layers.filter((layer) => layer.kind === kind).map((layer) => layer.name));
    if (known.has(name)) return [];
    return { severity: 'error', ...position, message: `Unknown ${kind} "${name}". ${suggest(name, known)}` };
  });
}
