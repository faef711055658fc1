import { sql } from 'kysely';
import { isGranted } from '../../../engine/schema/access.ts';
import { dayOf, formatInstant } from '../../../engine/schema/calendar.ts';
import { allOf, inService } from '../../../engine/schema/conditions.ts';
import { optionOf } from '../../../engine/schema/field-types/choice.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Row, Scalar } from '../../../engine/schema/json.ts';
import type { Condition, Entity, Field } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import type { Route } from '../../../engine/server/http/call.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { type Query, selectAll, selectSql } from '../../../engine/server/query/query.ts';
import { countRows, present } from '../../../engine/server/query/read.ts';
import { noSuchRow, Refusal } from '../../../engine/server/refusal.ts';
import { type Check, type Feed, FEED, type Filling, type Mark, MONITORS_PAGE, WATCH } from '../protocol.ts';
import { camerasOf, playableAt } from './cameras.ts';

/** As many as the screen has room for. */
const LATEST = { fillings: 10, checks: 6 };

const pathIn = (entity: Entity, name: string): Field[] => [named(entity.fields, name)];
const having = (entity: Entity, name: string, value: Scalar): Condition => ({
  kind: 'in',
  path: pathIn(entity, name),
  values: [value],
});

async function firstRows(context: Context, query: Query, limit: number): Promise<Row[]> {
  return present(
    await rowsOf<Row>(context.db, sql`${selectSql(query, context)} limit ${limit}`),
    query,
    0,
    context,
  );
}

/** Finds the requested station or, without an id, the first one in the caller's scope that has a camera. */
async function stationFor(context: Context, id: number | undefined): Promise<Row> {
  const entity = named(context.catalog.entities, 'station');
  const select = selectAll(['name', 'divisionName'].flatMap((name) => pathIn(entity, name)));
  const enabled = having(entity, 'isValid', true);
  const filmed: Condition = {
    kind: 'exists',
    path: pathIn(entity, 'monitors'),
    where: having(named(context.catalog.entities, 'monitor'), 'isValid', true),
  };
  for (const where of id ? [having(entity, 'id', id)] : [allOf(enabled, filmed), enabled]) {
    const [station] = await firstRows(context, { entity, where, select }, 1);
    if (station) return station;
  }
  throw id ? noSuchRow() : new Refusal('notFound', phrase('辖区内还没有充装单位'));
}

interface Records {
  entity: Entity;
  latest(limit: number, ...names: string[]): Promise<Row[]>;
  countToday(also?: Condition): Promise<number>;
  markOf(name: string, value: unknown): Mark;
}

/** Reads one station's rows of an entity, with the same scope as its lists. `time` is the field that dates them. */
function recordsOf(context: Context, name: string, stationId: number, time: string): Records {
  const entity = named(context.catalog.entities, name);
  const field = named(entity.fields, time);
  const where = allOf(inService(entity), having(entity, 'stationId', stationId));
  const today = (['gte', 'lte'] as const).map((op): Condition => ({
    kind: 'compare',
    path: [field],
    op,
    value: dayOf(context.now),
  }));
  return {
    entity,
    latest(limit, ...names) {
      const select = selectAll([time, ...names].flatMap((each) => pathIn(entity, each)));
      return firstRows(context, { entity, where, select, sort: { field, order: 'desc' } }, limit);
    },
    countToday: (also) => countRows(context, { entity, where: allOf(where, ...today, also), select: {} }),
    markOf(each, value) {
      const option = optionOf(value, named(entity.fields, each));
      return { title: context.t(option?.title ?? String(value)), color: option?.color };
    },
  };
}

async function feedOf(context: Context, stationId: number | undefined): Promise<Feed> {
  const station = await stationFor(context, stationId);
  const cameras = await camerasOf(context, station.id);
  const fillings = recordsOf(context, 'filling', station.id, 'beginTime');
  const checks = recordsOf(context, 'fillingCheck', station.id, 'time');
  const filled = await fillings.latest(
    LATEST.fillings,
    'cylinderBarcode',
    'fillingWeight',
    'fillingPressure',
    'verdicts',
  );
  const checked = await checks.latest(LATEST.checks, 'cylinderBarcode', 'stage', 'passed');
  return {
    time: formatInstant(context.now),
    station: station as Row & Feed['station'],
    cameras,
    playableAt: playableAt(station.id, cameras),
    today: {
      fillings: await fillings.countToday(),
      abnormal: await fillings.countToday({
        kind: 'not',
        of: { kind: 'isNull', path: pathIn(fillings.entity, 'verdicts') },
      }),
      checks: await checks.countToday(),
      failed: await checks.countToday(having(checks.entity, 'passed', false)),
    },
    fillings: filled.map((row) => ({
      ...(row as Row & Omit<Filling, 'verdicts'>),
      verdicts: (row.verdicts as string[]).map((verdict) => fillings.markOf('verdicts', verdict)),
    })),
    checks: checked.map((row) => ({
      ...(row as Row & Check),
      stage: checks.markOf('stage', row.stage).title,
    })),
  };
}

export const feed: Route = {
  method: 'GET',
  path: FEED,
  access: 'signedIn',
  permits({ catalog, caller }) {
    const page = catalog.pages.get(MONITORS_PAGE);
    return page !== undefined && isGranted(catalog, caller, page, WATCH);
  },
  handle(call) {
    call.params.refuseOthersThan(['StationId']);
    return feedOf(call, call.params.id('StationId'));
  },
};
