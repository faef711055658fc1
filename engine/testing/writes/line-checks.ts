/** Checks of a submission's tables, beyond the values that their lines read back with. */
import assert from 'node:assert/strict';
import { map } from 'lodash-es';
import type { Json, JsonObject } from '../../schema/json.ts';
import { formatCellAddress, MAX_LINES } from '../../schema/lines.ts';
import type { Check } from '../page-under-test.ts';
import type { SandboxServer } from './sandbox-server.ts';
import { send, type Submission } from './submission.ts';

export function lineChecks(server: SandboxServer, valid: Submission): Check[] {
  return valid.action.tables.flatMap(({ field: { name: table } }): Check[] => {
    const lines = valid.values[table] as JsonObject[] | undefined;
    if (!lines) return [];
    const refusedAt = (field: string, sent: Json[]) => async (): Promise<void> => {
      const { status, body } = await send(server, { ...valid, values: { ...valid.values, [table]: sent } });
      assert.equal(status, 400, `it answered ${status}, not 400`);
      assert.ok(map(body.problems, 'field').includes(field), `the refusal does not name ${field}`);
    };
    return [
      {
        name: `is refused with an unknown id among its ${table}`,
        run: refusedAt(formatCellAddress({ table, index: lines.length }), [...lines, { id: 0 }]),
      },
      {
        name: `is refused with more than ${MAX_LINES} ${table}`,
        run: refusedAt(table, Array<Json>(MAX_LINES + 1).fill({})),
      },
    ];
  });
}
