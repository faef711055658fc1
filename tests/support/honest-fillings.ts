/** Generates an honest station's weeks, with all that makes real ones look odd. */
import { inRange, range, round, sum, times } from 'lodash-es';
import { SeededRandom } from '../../app/demo/random.ts';
import { DAY } from '../../plugins/filling/sequence.ts';
import { HOUR, MINUTE, SECOND } from '../../plugins/warnings/finding.ts';

export class Chance extends SeededRandom {
  within = (least, most) => least + this.next() * (most - least);
  /** As often from 1 to 10 as from 10 to 100. */
  scaled = (least, most) => least * (most / least) ** this.next();
  normal = () => Math.sqrt(-2 * Math.log(this.next())) * Math.cos(2 * Math.PI * this.next());
  count = (mean) => Math.max(0, Math.round(mean + Math.sqrt(mean) * this.normal()));
}

/** By station type: the gas in kg, how often, and the flow in kg/s. */
const SPECS = [
  [
    { spec: 'YSP35.5', load: 14.5, weight: 80, flow: [0.15, 0.45] },
    { spec: 'YSP118', load: 48, weight: 12, flow: [0.25, 0.55] },
    { spec: 'YSP12', load: 4.8, weight: 8, flow: [0.1, 0.3] },
  ],
  [{ spec: 'WMA219', load: 23.5, weight: 1, flow: [0.08, 0.3] }],
  [{ spec: 'CDPW600', load: 150, weight: 1, flow: [0.9, 2.8] }],
];

export function makeStation(chance, id) {
  const daily = chance.scaled(5, 500);
  return {
    id,
    stationType: chance.pick([1, 1, 1, 1, 2, 2, 3]),
    longitude: chance.within(116, 116.8),
    latitude: chance.within(39.7, 40.3),
    daily,
    scales: 1 + Math.ceil(daily / 70),
    division: chance.pick([0.01, 0.01, 0.02, 0.02, 0.05, 0.05, 0.05, 0.1, 0.1, 0.1]),
    scatter: chance.within(0.04, 0.15),
    clockError: chance.within(-2, 2) * MINUTE,
    tick: chance.chance(0.1) ? MINUTE : SECOND,
    reportsEnd: chance.chance(0.75),
    numbersScales: chance.chance(0.95),
    sharesName: chance.chance(0.2),
    checksByPallet: chance.chance(0.3),
    daysLate: chance.chance(0.2) ? chance.between(1, 6) : 0,
    breachRate: chance.scaled(0.005, 0.12),
    unsteadiness: chance.within(0.04, 0.15),
    growth: chance.within(-0.02, 0.03),
    seasonality: chance.within(0.6, 1.4),
    /** A few close for a week's repairs, from any day. That is innocent, and counts against the detectors. */
    closedFrom: chance.chance(0.02) ? chance.between(8 * 7, 11 * 7) : undefined,
  };
}

/** Each week's fillings a day, and their share with a verdict. `demand` is the city's, by week. */
export function planWeeks(chance, station, demand) {
  return demand.map((level, week) => ({
    daily:
      station.daily *
      level ** (station.stationType === 1 ? station.seasonality : 0.3) *
      Math.exp(station.growth * week + station.unsteadiness * chance.normal()),
    breachRate: station.breachRate * Math.exp(0.2 * chance.normal()),
  }));
}

export const onClock = ({ clockError, tick }, time) => Math.floor((time + clockError) / tick) * tick;
export const onScale = ({ division }, weight) => round(Math.round(weight / division) * division, 2);

/** One day's records. Each scale works through its queue, flat out at times. */
export function workDay(chance, station, midnight, count, breachRate, nextId) {
  const [fillings, checks] = [[], []];
  for (const scale of range(station.scales)) {
    const queue = Math.floor((count + scale) / station.scales);
    const operatorName = station.sharesName ? 'everybody' : `operator ${scale}`;
    const check = (barcode, stage, time) =>
      checks.push({
        id: nextId(),
        stationId: station.id,
        barcode,
        stage,
        operatorName,
        time: onClock(station, time),
      });
    let time = midnight + chance.within(6.5, 8) * HOUR;
    const pallet = 30;
    const barcodes = times(queue, () => `B${nextId()}`);
    barcodes.forEach((barcode, place) => {
      if (!station.checksByPallet) check(barcode, 'before', (time += chance.within(5, 15) * SECOND));
      else if (place % pallet === 0)
        for (const each of barcodes.slice(place, place + pallet))
          check(each, 'before', (time += chance.within(3, 8) * SECOND));
      const { spec, load, flow } = chance.weighted(SPECS[station.stationType - 1]);
      const weight = onScale(station, load + station.scatter * chance.normal());
      const seconds = weight / chance.within(flow[0], flow[1]);
      const [begin, end] = [onClock(station, time), onClock(station, time + seconds * SECOND)];
      const isCutShort = chance.chance(0.003);
      fillings.push({
        id: nextId(),
        stationId: station.id,
        barcode,
        category: station.stationType,
        isFromDevice: true,
        balance: station.numbersScales ? `0${scale + 1}` : null,
        spec,
        begin,
        seconds: isCutShort ? 2 : station.reportsEnd ? (end - begin) / SECOND : 0,
        weight,
        endWeight: onScale(station, weight + load * chance.within(1.1, 1.2)),
        isBreach: chance.chance(breachRate),
      });
      time += seconds * SECOND;
      check(barcode, 'after', time + 5 * SECOND);
      time += chance.chance(0.8) ? chance.within(8, 30) * SECOND : (chance.next() * 30 * HOUR) / (queue + 20);
    });
  }
  return { fillings, checks };
}

/** A station's totals by day, and the records of the weeks from `detailed` on. */
export function workWeeks(chance, station, plan, start, detailed, nextId) {
  const weekdays = [1.1, 1, 1, 1, 1.1, 1, 0.8];
  return plan.map(({ daily, breachRate }, week) => {
    const days = weekdays.map((share, day) => {
      const midnight = start + (week * 7 + day) * DAY;
      const isClosed = inRange(week * 7 + day - station.closedFrom, 7);
      const count = isClosed ? 0 : chance.count(daily * share);
      if (week < detailed)
        return { midnight, count, breaches: sum(times(count, () => Number(chance.chance(breachRate)))) };
      const records = workDay(chance, station, midnight, count, breachRate, nextId);
      return {
        midnight,
        count,
        breaches: records.fillings.filter(({ isBreach }) => isBreach).length,
        ...records,
      };
    });
    const all = (key) => days.flatMap((day) => day[key] ?? []);
    return { days, fillings: all('fillings'), checks: all('checks') };
  });
}
