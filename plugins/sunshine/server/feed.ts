import {
  type Context,
  countRows,
  dayOf,
  type EntityRow,
  findOption,
  findRows,
  formatInstant,
  getOrThrow,
  isGranted,
  msg,
  RequestError,
  type Route,
  rowNotFound,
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

/** Finds the requested station or, without an id, the first one in the caller's scope that has a camera. */
async function findStation(context: Context, id: number | undefined): Promise<EntityRow> {
  const hasCamera = { isValid: true, exists: { monitors: { isValid: true } } };
  for (const where of id ? [{ id }] : [hasCamera, { isValid: true }]) {
    const [station] = await findRows(context, 'station', {
      where,
      retired: 'too',
      fields: ['name', 'divisionName'],
      limit: 1,
    });
    if (station) return station;
  }
  throw id ? rowNotFound() : new RequestError('notFound', msg('辖区内还没有充装单位'));
}

interface StationRecords {
  latest(limit: number, ...names: string[]): Promise<EntityRow[]>;
  countToday(also?: object): Promise<number>;
  labelOf(name: string, value: unknown): OptionLabel;
}

/** Reads one station's rows of an entity, with the same scope as its lists. `time` is the field that dates them. */
function createRecordReader(context: Context, name: string, stationId: number, time: string): StationRecords {
  const entity = getOrThrow(context.catalog.entities, name);
  const today = { [time]: { gte: dayOf(context.now), lte: dayOf(context.now) } };
  return {
    latest: (limit, ...names) =>
      findRows(context, name, {
        where: { stationId },
        fields: [time, ...names],
        sort: { field: time, order: 'desc' },
        limit,
      }),
    countToday: (also) => countRows(context, name, { where: { stationId, ...today, ...also } }),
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
      abnormal: await fillings.countToday({ verdicts: { isNull: false } }),
      checks: await checks.countToday(),
      failed: await checks.countToday({ passed: false }),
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
