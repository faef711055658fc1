import { assertNoOtherServers } from '../../../engine/server/backup/clear.ts';
import { distributeTables, SHARDS } from '../../../engine/server/database/shards.ts';
import { SetupError } from '../../../engine/server/errors.ts';
import { entitiesOf } from '../../assemble.ts';
import { type Command, readWholeNumber, withRuntime } from '../command.ts';

const MAX_SHARDS = 1024;

export const distribute: Command = {
  usage: '[--shards N]',
  summary: `Spreads the filling tables over a Citus cluster by station, in ${SHARDS} shards. Stop every server first.`,
  values: ['shards'],
  async run(invocation) {
    const { setup } = invocation;
    const shards = readWholeNumber(invocation, 'shards', MAX_SHARDS);
    if (shards === 0) throw new SetupError('--shards takes 1 or more.');
    if (!setup.databaseUrl) throw new SetupError('Name the coordinator of a Citus cluster in DATABASE_URL.');
    const moved = await withRuntime(setup, async ({ database, schemas }) => {
      await assertNoOtherServers(database.sql);
      return distributeTables(database.sql, entitiesOf(schemas), shards);
    });
    console.log(
      moved.length > 0
        ? `Spread ${moved.join(', ')} over the workers.`
        : 'The tables are on the workers already.',
    );
  },
};
