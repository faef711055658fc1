/** Generates a city of honest stations, plants one case in some of them, and scores the detectors on it. */
import { filter, groupBy, map, mapValues, range, round, sortBy, sumBy, times, uniq } from 'lodash-es';
import { DAY } from '../../plugins/filling/sequence.ts';
import { detectBulkChecks } from '../../plugins/warnings/detectors/bulk-checks.ts';
import { detectClonedTags, kilometresBetween } from '../../plugins/warnings/detectors/cloned-tags.ts';
import { BASELINE_WEEKS, detectOffBaseline } from '../../plugins/warnings/detectors/off-baseline.ts';
import { detectTooFast } from '../../plugins/warnings/detectors/too-fast.ts';
import { detectUniformWeights } from '../../plugins/warnings/detectors/uniform-weights.ts';
import { HOUR, MINUTE, SECOND, shiftWeek, startOf, WEEK, weekOf } from '../../plugins/warnings/finding.ts';
import { Chance, makeStation, onClock, onScale, planWeeks, workWeeks } from './honest-fillings.ts';

const WEEKS = BASELINE_WEEKS + 4;
const JUDGED = range(BASELINE_WEEKS, WEEKS);
const KINDS = ['clonedTag', 'tooFast', 'uniformWeights', 'bulkChecks', 'offBaseline'];

/** From the weakest case at 0 to the strongest at 1. */
const graded = (strength, weakest, strongest) => weakest * (strongest / weakest) ** strength;

/** Twice as much in January as in July, with a holiday and a cold spell that the whole city shares. */
function demandOf(chance, start) {
  const [holiday, cold] = [chance.between(0, 16), chance.between(0, 16)];
  return times(WEEKS, (week) => {
    const winter = Math.cos((2 * Math.PI * (start + week * WEEK - startOf('2026-01-10'))) / (365 * DAY));
    return (1 + winter / 3) * (week === holiday ? 0.55 : 1) * (week === cold ? 1.3 : 1);
  });
}

/** One cylinder at its owner's and then at another station, so long after. */
function journey({ chance, nextId }, owner, other, from, gap) {
  const sighting = (station, time) => ({
    id: nextId(),
    stationId: station.id,
    longitude: station.longitude,
    latitude: station.latitude,
    begin: onClock(station, time),
    seconds: station.reportsEnd ? 60 : 0,
  });
  const start = from + chance.between(0, 6) * DAY + chance.within(8, 14) * HOUR;
  const [first, second] = sortBy([sighting(owner, start), sighting(other, start + MINUTE + gap)], 'begin');
  return { barcode: `T${nextId()}`, ownerId: owner.id, first, second };
}

/** What each kind does to a station's records of a week. */
const FORGE = {
  clonedTag(city, station, week, strength) {
    const owner = city.chance.pick(city.stations.filter((each) => kilometresBetween(each, station) >= 10));
    const gap = (kilometresBetween(owner, station) / graded(strength, 100, 2000)) * HOUR;
    city.pairs.push(journey(city, owner, station, city.start + week * WEEK, gap));
  },
  tooFast({ nextId }, station, week, strength) {
    const { fillings } = station.weeks[week];
    const model = fillings.find(({ spec }) => spec === 'YSP35.5');
    const seconds = model.weight / graded(strength, 1, 8);
    const evening = startOf(weekOf(model.begin)) + 22 * HOUR;
    for (const place of range(Math.round(graded(strength, 6, 60)))) {
      const [begin, end] = [place, place + 1].map((each) =>
        onClock(station, evening + each * seconds * SECOND),
      );
      const [id, weight] = [nextId(), onScale(station, model.weight + (place % 3) * 0.1)];
      const took = station.reportsEnd ? (end - begin) / SECOND : 0;
      fillings.push({ ...model, id, barcode: `B${id}`, weight, begin, seconds: took });
    }
  },
  uniformWeights({ chance }, station, week, strength) {
    const { fillings } = station.weeks[week];
    const { balance } = fillings[0];
    const series = sortBy(filter(fillings, { balance, spec: 'YSP35.5' }), 'begin');
    const jitter = chance.pick([0, 0.01]);
    for (const filling of series.slice(0, graded(strength, 30, 400)))
      filling.weight = onScale(station, 14.5 + chance.within(-jitter, jitter));
  },
  bulkChecks({ chance }, station, week, strength) {
    const batch = filter(station.weeks[week].checks, { stage: 'before' }).slice(0, graded(strength, 16, 300));
    const [{ operatorName, time }] = batch;
    const [from, apart] = [time - chance.within(0.5, 1) * HOUR, 1.8 * (1 - strength) * SECOND];
    batch.forEach((check, place) =>
      Object.assign(check, { operatorName, time: onClock(station, from + place * apart) }),
    );
  },
};

function shiftTrade(chance, plan, strength) {
  const way = chance.pick(['surge', 'drop', 'breaches']);
  if (way === 'breaches') plan.breachRate += graded(strength, 0.12, 0.5);
  else plan.daily *= graded(strength, 2, 6) ** (way === 'surge' ? 1 : -1);
}

/** A case needs records to be planted in. */
const SUITS = {
  clonedTag: () => true,
  tooFast: ({ stationType }) => stationType === 1,
  uniformWeights: ({ stationType, daily }) => stationType === 1 && daily >= 30,
  bulkChecks: ({ daily }) => daily >= 10,
  offBaseline: ({ daily }) => daily >= 10,
};

/** Twelve weeks from a Monday that the seed picks. The last four have records, and the cases. */
export function generateCity(seed, { size = 100, casesOfEach = 8, monday = undefined } = {}) {
  const chance = new Chance((seed * 2_654_435_761) % 2_147_483_647);
  const start = startOf(monday ?? shiftWeek('2026-01-05', chance.between(0, 51)));
  let lastId = 0;
  const stations = times(size, (index) => makeStation(chance, index + 1));
  const city = { chance, start, stations, pairs: [], cases: [], nextId: () => ++lastId };
  for (const kind of sortBy(KINDS, (each) => each !== 'uniformWeights')) {
    const free = stations.filter(
      (each) => !each.planted && each.closedFrom === undefined && SUITS[kind](each),
    );
    for (const station of free.slice(0, casesOfEach)) {
      station.planted = { kind, stationId: station.id, week: chance.pick(JUDGED), strength: chance.next() };
      city.cases.push(station.planted);
    }
  }
  const demand = demandOf(chance, start);
  for (const station of stations) {
    const { kind, week, strength } = station.planted ?? {};
    const plan = planWeeks(chance, station, demand);
    if (kind === 'offBaseline') shiftTrade(chance, plan[week], strength);
    station.weeks = workWeeks(chance, station, plan, start, BASELINE_WEEKS, city.nextId);
    FORGE[kind]?.(city, station, week, strength);
    // Honest journeys, by roads a quarter to a half longer than the straight line.
    for (const each of JUDGED.flatMap((judged) => times(5, () => judged))) {
      const owner = chance.pick(stations.filter((other) => other !== station));
      const road = kilometresBetween(owner, station) * chance.within(1.25, 1.5);
      const gap = (road / chance.within(20, 100)) * HOUR + chance.within(2, 60) * MINUTE;
      city.pairs.push(journey(city, owner, station, start + each * WEEK, gap));
    }
  }
  return city;
}

/** What the detectors find. Baselines are judged every day, on what has been uploaded by then. */
export function findingsIn({ start, stations, pairs }) {
  const monday = (week) => weekOf(start + week * WEEK);
  const inRecords = stations.flatMap(({ weeks }) =>
    JUDGED.flatMap((week) => [
      ...detectTooFast(weeks[week].fillings, monday(week)),
      ...detectUniformWeights(weeks[week].fillings, monday(week)),
      ...detectBulkChecks(weeks[week].checks, monday(week)),
    ]),
  );
  const mondays = times(WEEKS, monday);
  const inTotals = range(start + (BASELINE_WEEKS + 1) * WEEK, start + (WEEKS + 1) * WEEK + 1, DAY).flatMap(
    (now) => {
      const histories = stations.map(({ id, stationType, weeks, daysLate }) => {
        const tallies = weeks.map(({ days }, week) => {
          const arrived = days.filter(({ midnight }) => midnight + (1 + daysLate) * DAY <= now);
          const [fillings, breaches] = [sumBy(arrived, 'count'), sumBy(arrived, 'breaches')];
          return [mondays[week], { fillings, breaches, days: filter(arrived, 'count').length }];
        });
        return { stationId: id, stationType, weeks: Object.fromEntries(tallies) };
      });
      const ended = JUDGED.filter((week) => start + (week + 1) * WEEK <= now);
      return ended.flatMap((week) => detectOffBaseline(histories, mondays[week], now));
    },
  );
  return [...detectClonedTags(pairs), ...inRecords, ...inTotals];
}

/** A case is found by a warning of its kind, station and week. Any warning at all flags a clean station. */
export function outcomeOf({ start, stations, cases }, findings) {
  const against = groupBy(findings, 'stationId');
  return {
    cases: cases.map(({ kind, stationId, week, strength }) => ({
      kind,
      strength,
      isFound: filter(against[stationId], { kind, week: weekOf(start + week * WEEK) }).length > 0,
    })),
    clean: stations.filter(({ planted }) => !planted).map(({ id }) => uniq(map(against[id], 'kind'))),
  };
}

export function measure(seeds) {
  const outcomes = seeds.map((seed) => {
    const city = generateCity(seed);
    return outcomeOf(city, findingsIn(city));
  });
  const [cases, clean] = ['cases', 'clean'].map((key) => outcomes.flatMap((outcome) => outcome[key]));
  const tell = (part, whole) =>
    `${part.length}/${whole.length} (${round((100 * part.length) / whole.length, 1)}%)`;
  const found = (some) => tell(filter(some, 'isFound'), some);
  const flagged = clean.filter((kinds) => kinds.length > 0);
  return {
    found: filter(cases, 'isFound').length / cases.length,
    flagged: flagged.length / clean.length,
    table: mapValues({ ...groupBy(cases, 'kind'), all: cases }, (own, kind) => ({
      found: found(own),
      'weakest third': found(own.filter(({ strength }) => strength < 1 / 3)),
      'clean flagged': tell(kind === 'all' ? flagged : clean.filter((kinds) => kinds.includes(kind)), clean),
    })),
  };
}
