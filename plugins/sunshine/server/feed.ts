import { sql } from 'kysely';
import {
  allOf,
  type Condition,
  type Context,
  countRows,
  dayOf,
  type Entity,
  type EntityRow,
  type Field,
  findOption,
  formatInstant,
  formatRows,
  getOrThrow,
  isGranted,
  msg,
  notRetired,
  type Query,
  queryRows,
  RequestError,
  type Route,
  rowNotFound,
  type Scalar,
  selectAll,
  selectSql,
} from 'qiping/plugin';
import {
  type Check,
  type Feed,
  FEED,
  type Filling,
  type OptionLabel,
  MONITORS_PAGE,
  WATCH,
} from '../protocol.ts';
import { readCameras, playableAt } from './cameras.ts';

/** As many as the screen has room for. */
const LATEST = { fillings: 10, checks: 6 };

const fieldPath = (entity: Entity, name: string): Field[] => [getOrThrow(entity.fields, name)];
const fieldEquals = (entity: Entity, name: string, value: Scalar): Condition => ({
  kind: 'in',
  path: fieldPath(entity, name),
  values: [value],
});

async function readFirstRows(context: Context, query: Query, limit: number): Promise<EntityRow[]> {
  return formatRows(
    await queryRows<EntityRow>(context.db, sql`${selectSql(query, context)} limit ${limit}`),
    query,
    0,
    context,
  );
}

/** Finds the requested station or, without an id, the first one in the caller's scope that has a camera. */
async function findStation(context: Context, id: number | undefined): Promise<EntityRow> {
  const entity = getOrThrow(context.catalog.entities, 'station');
  const select = selectAll(['name', 'divisionName'].flatMap((name) => fieldPath(entity, name)));
  const enabled = fieldEquals(entity, 'isValid', true);
  const hasCamera: Condition = {
    kind: 'exists',
    path: fieldPath(entity, 'monitors'),
    where: fieldEquals(getOrThrow(context.catalog.entities, 'monitor'), 'isValid', true),
  };
  for (const where of id ? [fieldEquals(entity, 'id', id)] : [allOf(enabled, hasCamera), enabled]) {
    const [station] = await readFirstRows(context, { entity, where, select }, 1);
    if (station) return station;
  }
  throw id ? rowNotFound() : new RequestError('notFound', msg('辖区内还没有充装单位'));
}

interface StationRecords {
  entity: Entity;
  latest(limit: number, ...names: string[]): Promise<EntityRow[]>;
  countToday(also?: Condition): Promise<number>;
  labelOf(name: string, value: unknown): OptionLabel;
}

/** Reads one station's rows of an entity, with the same scope as its lists. `time` is the field that dates them. */
function createRecordReader(context: Context, name: string, stationId: number, time: string): StationRecords {
  const entity = getOrThrow(context.catalog.entities, name);
  const field = getOrThrow(entity.fields, time);
  const where = allOf(notRetired(entity), fieldEquals(entity, 'stationId', stationId));
  const today = (['gte', 'lte'] as const).map((op): Condition => ({
    kind: 'compare',
    path: [field],
    op,
    value: dayOf(context.now),
  }));
  return {
    entity,
    latest(limit, ...names) {
      const select = selectAll([time, ...names].flatMap((each) => fieldPath(entity, each)));
      return readFirstRows(context, { entity, where, select, sort: { field, order: 'desc' } }, limit);
    },
    countToday: (also) => countRows(context, { entity, where: allOf(where, ...today, also), select: {} }),
    labelOf(each, value) {
      const option = findOption(value, getOrThrow(entity.fields, each));
      return { title: context.t(option?.title ?? String(value)), color: option?.color };
    },
  };
}

async function readFeed(context: Context, stationId: number | undefined): Promise<Feed> {
  const station = await findStation(context, stationId);
  const cameras = await readCameras(context, station.id);
  const fillings = createRecordReader(context, 'filling', station.id, 'beginTime');
  const checks = createRecordReader(context, 'fillingCheck', station.id, 'time');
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
    station: station as EntityRow & Feed['station'],
    cameras,
    playableAt: playableAt(station.id, cameras),
    today: {
      fillings: await fillings.countToday(),
      abnormal: await fillings.countToday({
        kind: 'not',
        of: { kind: 'isNull', path: fieldPath(fillings.entity, 'verdicts') },
      }),
      checks: await checks.countToday(),
      failed: await checks.countToday(fieldEquals(checks.entity, 'passed', false)),
    },
    fillings: filled.map((row) => ({
      ...(row as EntityRow & Omit<Filling, 'verdicts'>),
      verdicts: (row.verdicts as string[]).map((verdict) => fillings.labelOf('verdicts', verdict)),
    })),
    checks: checked.map((row) => ({
      ...(row as EntityRow & Check),
      stage: checks.labelOf('stage', row.stage).title,
    })),
  };
}

export const feedRoute: Route = {
  method: 'GET',
  path: FEED,
  access: 'signedIn',
  permits({ catalog, caller }) {
    const page = catalog.pages.get(MONITORS_PAGE);
    return page !== undefined && isGranted(catalog, caller, page, WATCH);
  },
  handle(context) {
    context.params.rejectUnknown(['StationId']);
    return readFeed(context, context.params.id('StationId'));
  },
};
