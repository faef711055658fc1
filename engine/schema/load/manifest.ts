import type { ModuleSpec } from '../spec.generated.ts';
import { Documents } from './documents.ts';
import { parseLayers, type SchemaFile } from './layers.ts';
import type { Problem } from './problem.ts';

/** Reads a module.json by itself, because it says which other files to load. A faulty one gives only its problems. */
export function parseManifest(file: SchemaFile): { manifest?: ModuleSpec; problems: Problem[] } {
  const { layers, problems } = parseLayers([file]);
  const [document] = new Documents(layers, problems).all('module');
  return { manifest: problems.length === 0 ? document?.spec : undefined, problems };
}
