/** Keeps a few of the demo's stations filling, through the device API like any real station. */
import { sql } from 'kysely';
import { noop } from 'lodash-es';
import { queryRows } from '../../../engine/server/database/database.ts';
import type { Runtime } from '../../../engine/server/runtime.ts';
import { createStationToken } from '../../../plugins/filling/server/station-tokens.ts';
import { Scale } from '../../../plugins/filling/simulator/scale.ts';
import { operatorContext } from '../../install.ts';

const NAME = '模拟器';
const STATIONS = 6;
const SECONDS = 12;

export async function runDemoScales(runtime: Runtime, origin: string, signal: AbortSignal): Promise<void> {
  const context = operatorContext(runtime);
  const { db } = context;
  await sql`update station_token set state = 'revoked', revoke_time = now() where name = ${NAME} and state = 'active'`.execute(
    db,
  );
  const stations = await queryRows<{ id: number; barcodes: string[] }>(
    db,
    sql`
    select id, array(select barcode from cylinder where station_id = station.id limit 2000) as barcodes
    from station order by id limit ${STATIONS}`,
  );
  const scales = stations
    .filter(({ barcodes }) => barcodes.length > 0)
    .map(async ({ id, barcodes }) => {
      const scale = new Scale({
        origin,
        token: await createStationToken(context, id, NAME),
        balance: '01',
        random: Math.random,
      });
      await scale.run(barcodes, { seconds: SECONDS, signal, report: noop });
    });
  for (const outcome of await Promise.allSettled(scales))
    if (outcome.status === 'rejected') console.error(`A simulated scale stopped: ${String(outcome.reason)}`);
}
