import { openEmbedded } from '../../engine/server/database/embedded.ts';
import { migrate } from '../../engine/server/database/migrate.ts';
import { driftOf } from '../../engine/server/database/tables.ts';
import { entitiesOf, loadSoundSchemas, MIGRATIONS } from '../assemble.ts';
import type { Command } from './command.ts';

export const migration: Command = {
  usage: '',
  summary: 'Prints the next migration: what the entities declare and the migrations so far do not create.',
  async run({ setup }) {
    const entities = entitiesOf(loadSoundSchemas(setup));
    const scratch = openEmbedded();
    try {
      await migrate(scratch.sql, MIGRATIONS);
      const { statements, surplus } = await driftOf(scratch.sql, entities);
      for (const column of surplus)
        console.log(`-- No entity declares ${column}. Rename it, or move its data and drop it.`);
      console.log(statements.join('\n') || '-- The migrations match the entities.');
    } finally {
      await scratch.close();
    }
  },
};
