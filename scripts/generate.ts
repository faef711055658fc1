import { writeFile } from 'node:fs/promises';
import { ENTITY_TYPES_FILE, entityTypes } from './entity-types.ts';
import { SCHEMA_REFERENCE_FILE, schemaReference } from './schema-reference.ts';
import { SPEC_TYPES_FILE, specTypes } from './spec-types.ts';

await writeFile(SPEC_TYPES_FILE, await specTypes());
await writeFile(SCHEMA_REFERENCE_FILE, await schemaReference());
await writeFile(ENTITY_TYPES_FILE, await entityTypes());
