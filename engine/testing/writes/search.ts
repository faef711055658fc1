/** Finds a caller, a row and values with which a write is accepted. */
import { find, mapValues, partition } from 'lodash-es';
import { isGranted, isInActionAudience, actionShownCondition, matchingParties } from '../../schema/access.ts';
import { type Caller, MANAGER } from '../../schema/caller.ts';
import { allOf } from '../../schema/conditions.ts';
import type { Field, WriteEndpoint } from '../../schema/model.ts';
import { catalogFor } from '../../server/runtime.ts';
import { withIds } from '../../server/query/query.ts';
import { arrangeRow } from './arrange-row.ts';
import { fillIn, isAccepted, type Trial } from './fill-in.ts';
import { isKnownTo, leadingTo, type Shared } from './shared.ts';
import type { Stage } from './stage.ts';
import { type Opening, send, wholeRows } from './submission.ts';

/** Resolves to undefined if there was no row to try. */
type Attempt = () => Promise<Trial | undefined>;

/** How many rows are tried for each caller and page. */
const MOST_ROWS = 4;
/** The most writes that are made to bring a row into the state that another needs. */
const MOST_STEPS = 2;

/** Returns the first accepted result, or else the first rejected one. */
async function firstOf(attempts: Attempt[]): Promise<Trial | undefined> {
  let refused;
  for (const attempt of attempts) {
    const trial = await attempt();
    if (isAccepted(trial)) return trial;
    refused ??= trial;
  }
  return refused;
}

function mayTake({ runtime }: Stage, writer: WriteEndpoint, caller: Caller): boolean {
  const [{ page, action }, catalog] = [writer, catalogFor(runtime, caller.region)];
  return (
    isGranted(catalog, caller, page, action.name) &&
    isInActionAudience(action, caller) &&
    matchingParties(action, caller)?.length !== 0 &&
    isKnownTo(catalog, writer)
  );
}

async function onRows(stage: Stage, opening: Opening, id?: number): Promise<Opening[]> {
  const { action, page, caller } = opening;
  const { entity, columns } = page.list;
  const { kind, carry } = action;
  if (kind === 'create' && !carry) return [opening];
  const offered = allOf(page.list.where, actionShownCondition(action, caller));
  const where = id ? withIds(entity, [id], offered) : offered;
  if (!carry) return (await wholeRows(stage, opening, where, MOST_ROWS)).map((row) => ({ ...opening, row }));
  const select = mapValues(carry, (name): Field => find(columns, { name })?.field ?? entity.id);
  const rows = await stage.rows(caller, { entity, where, select }, MOST_ROWS, 'asc');
  return rows.map((carried) => ({ ...opening, carried }));
}

/** Tries the rows on which the action is offered, or only the row with this id. */
function tryRows(stage: Stage, openings: Opening[], id?: number): Promise<Trial | undefined> {
  const tryAll = async (opening: Opening): Promise<Trial | undefined> =>
    firstOf((await onRows(stage, opening, id)).map((each) => () => fillIn(stage, each)));
  return firstOf(openings.map((opening) => () => tryAll(opening)));
}

/** If no existing row will do, it prepares one by other writes or, failing that, directly in the table. */
function searchAs(
  stage: Stage,
  write: Shared,
  callers: Caller[],
  all: Shared[],
  steps: number,
): Promise<Trial | undefined> {
  const openings = write.flatMap((writer) =>
    callers.filter((caller) => mayTake(stage, writer, caller)).map((caller) => ({ ...writer, caller })),
  );
  const after =
    (prepare: () => Promise<number | undefined>): Attempt =>
    () =>
      stage.undoing(async () => {
        const id = await prepare();
        return id === undefined ? undefined : tryRows(stage, openings, id);
      }, isAccepted);
  const take = async (earlier: Shared): Promise<number | undefined> => {
    const step = await search(stage, earlier, all, steps - 1);
    return isAccepted(step) ? (await send(stage, step)).body.id : undefined;
  };
  return firstOf([
    () => tryRows(stage, openings),
    ...(steps > 0 && openings.length > 0 ? leadingTo(write, all) : []).map((earlier) =>
      after(() => take(earlier)),
    ),
    ...(steps === MOST_STEPS ? openings : []).map((opening) => after(() => arrangeRow(stage, opening))),
  ]);
}

/** The writes that prepared for an accepted write are not rolled back. The code that calls this must do that. */
export async function search(stage: Stage, write: Shared, all: Shared[], steps = MOST_STEPS): Promise<Trial> {
  const [managers, others] = partition(stage.cast, { kind: MANAGER });
  const trial = await searchAs(stage, write, others, all, steps);
  if (isAccepted(trial)) return trial;
  // The system manager may do anything, so trying as the manager would hide an action that is offered to users but
  // denied to them.
  if (trial && write[0].action.kind !== 'create' && [403, 404].includes(trial.status ?? 0)) return trial;
  return (await searchAs(stage, write, managers, all, steps)) ?? trial ?? { reason: 'no row is open to it' };
}
