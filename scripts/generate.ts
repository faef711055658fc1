import { writeFile } from 'node:fs/promises';
import { SPEC_TYPES_FILE, specTypes } from './spec-types.ts';

await writeFile(SPEC_TYPES_FILE, await specTypes());
