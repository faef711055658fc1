import { format, resolveConfig } from 'prettier';
import { loadValidSchemas } from '../app/assemble.ts';
import { loadRegistry } from '../app/plugins.ts';
import { printEntityTypes } from '../engine/server/openapi/entity-types.ts';

export const ENTITY_TYPES_FILE = 'plugins/entities.generated.d.ts';

/** The row types of the gas platform. They have no titles, so that editing a title does not outdate them. */
export async function entityTypes(): Promise<string> {
  const types = printEntityTypes(loadValidSchemas({ registry: await loadRegistry([]) }).catalog());
  const text = `// Generated from schemas/ by \`npm run generate\`. Do not edit.\nexport {};\n\n${types}`;
  return format(text, { ...(await resolveConfig(ENTITY_TYPES_FILE)), filepath: ENTITY_TYPES_FILE });
}
