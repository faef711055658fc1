/** Finds a caller, a row and values with which a write is accepted. */
import { find, mapValues, partition } from 'lodash-es';
import { isGranted, isInActionAudience, actionShownCondition, matchingParties } from '../../schema/access.ts';
import { type Caller, MANAGER } from '../../schema/caller.ts';
import { allOf } from '../../schema/conditions.ts';
import type { Field, WriteEndpoint } from '../../schema/model.ts';
import { catalogFor } from '../../server/runtime.ts';
import { withIds } from '../../server/query/query.ts';
import { arrangeRow } from './arrange-row.ts';
import { fillIn, isAccepted, type SubmitResult } from './fill-in.ts';
import { existsIn, precedingWrites, type WriteGroup } from './write-groups.ts';
import type { SandboxServer } from './sandbox-server.ts';
import { type WriteStart, send, readFullRows } from './submission.ts';

/** Resolves to undefined if there was no row to try. */
type Attempt = () => Promise<SubmitResult | undefined>;

/** How many rows are tried for each caller and page. */
const MAX_ROWS = 4;
/** The most writes that are made to bring a row into the state that another needs. */
const MAX_STEPS = 2;

/** Returns the first accepted result, or else the first rejected one. */
async function firstOf(attempts: Attempt[]): Promise<SubmitResult | undefined> {
  let refused;
  for (const attempt of attempts) {
    const result = await attempt();
    if (isAccepted(result)) return result;
    refused ??= result;
  }
  return refused;
}

function mayRun({ runtime }: SandboxServer, writer: WriteEndpoint, caller: Caller): boolean {
  const [{ page, action }, catalog] = [writer, catalogFor(runtime, caller.region)];
  return (
    isGranted(catalog, caller, page, action.name) &&
    isInActionAudience(action, caller) &&
    matchingParties(action, caller)?.length !== 0 &&
    existsIn(catalog, writer)
  );
}

async function onRows(server: SandboxServer, start: WriteStart, id?: number): Promise<WriteStart[]> {
  const { action, page, caller } = start;
  const { entity, columns } = page.list;
  const { kind, carry } = action;
  if (kind === 'create' && !carry) return [start];
  const offered = allOf(page.list.where, actionShownCondition(action, caller));
  const where = id ? withIds(entity, [id], offered) : offered;
  if (!carry) return (await readFullRows(server, start, where, MAX_ROWS)).map((row) => ({ ...start, row }));
  const select = mapValues(carry, (name): Field => find(columns, { name })?.field ?? entity.id);
  const rows = await server.rows(caller, { entity, where, select }, MAX_ROWS, 'asc');
  return rows.map((carried) => ({ ...start, carried }));
}

/** Tries the rows on which the action is offered, or only the row with this id. */
function tryRows(
  server: SandboxServer,
  starts: WriteStart[],
  id?: number,
): Promise<SubmitResult | undefined> {
  const tryAll = async (start: WriteStart): Promise<SubmitResult | undefined> =>
    firstOf((await onRows(server, start, id)).map((each) => () => fillIn(server, each)));
  return firstOf(starts.map((start) => () => tryAll(start)));
}

/** If no existing row will do, it prepares one by other writes or, failing that, directly in the table. */
function searchAs(
  server: SandboxServer,
  write: WriteGroup,
  callers: Caller[],
  all: WriteGroup[],
  steps: number,
): Promise<SubmitResult | undefined> {
  const starts = write.flatMap((writer) =>
    callers.filter((caller) => mayRun(server, writer, caller)).map((caller) => ({ ...writer, caller })),
  );
  const after =
    (prepare: () => Promise<number | undefined>): Attempt =>
    () =>
      server.withRollback(async () => {
        const id = await prepare();
        return id === undefined ? undefined : tryRows(server, starts, id);
      }, isAccepted);
  const take = async (earlier: WriteGroup): Promise<number | undefined> => {
    const step = await findAcceptedSubmission(server, earlier, all, steps - 1);
    return isAccepted(step) ? (await send(server, step)).body.id : undefined;
  };
  return firstOf([
    () => tryRows(server, starts),
    ...(steps > 0 && starts.length > 0 ? precedingWrites(write, all) : []).map((earlier) =>
      after(() => take(earlier)),
    ),
    ...(steps === MAX_STEPS ? starts : []).map((start) => after(() => arrangeRow(server, start))),
  ]);
}

/** The writes that prepared for an accepted write are not rolled back. The code that calls this must do that. */
export async function findAcceptedSubmission(
  server: SandboxServer,
  write: WriteGroup,
  all: WriteGroup[],
  steps = MAX_STEPS,
): Promise<SubmitResult> {
  const [managers, others] = partition(server.users, { kind: MANAGER });
  const result = await searchAs(server, write, others, all, steps);
  if (isAccepted(result)) return result;
  // The system manager may do anything, so trying as the manager would hide an action that is offered to users but
  // denied to them.
  if (result && write[0].action.kind !== 'create' && [403, 404].includes(result.status ?? 0)) return result;
  return (
    (await searchAs(server, write, managers, all, steps)) ?? result ?? { reason: 'no row is open to it' }
  );
}
