import type { Schemas } from '../../../engine/schema/link/schemas.ts';
import { isDivision } from '../../../plugins/china/division-code.ts';
import { listedName } from '../../../plugins/china/server/divisions.ts';
import { entityGenerator } from '../../scaffold/entity.ts';
import { organisationGenerator } from '../../scaffold/organisation.ts';
import type { Scope } from '../../scaffold/scopes.ts';
import type { Command } from '../command.ts';
import { createNewCommand } from '../new.ts';
import { region, unknownRegionError } from './region-generator.ts';

/** No release of the platform has a table with this prefix, so an upgrade cannot clash with a customer's table. */
const TABLE_PREFIX = 'local_';

function assertDivision(code: string, schemas: Schemas): void {
  if (!listedName(code) && !(isDivision(code) && schemas.regions.includes(code)))
    throw unknownRegionError(code);
}

export function createNewCommandWithDivisions(scopes: Record<string, Scope> = {}): Command {
  const entity = entityGenerator(TABLE_PREFIX, scopes);
  return createNewCommand(
    { entity, organisation: organisationGenerator(TABLE_PREFIX), region },
    assertDivision,
  );
}

export const newCommand = createNewCommandWithDivisions();
