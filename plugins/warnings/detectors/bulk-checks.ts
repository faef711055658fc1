/** Detects one person recording checks of more cylinders in a short time than anybody could inspect. */
import { map, round, uniqBy } from 'lodash-es';
import { formatInstant } from 'qiping/plugin';
import {
  type Check,
  type Finding,
  createSupportingFigure,
  hasTimeOfDay,
  isWholeMinute,
  SECOND,
} from '../finding.ts';
import { findItemsInRuns, median, groupIntoSeries } from '../statistics.ts';

/** Both limits allow two seconds a cylinder. `BY_MINUTE` is for a clock that records no seconds. */
const BY_SECOND = { cylinders: 15, seconds: 30 };
const BY_MINUTE = { cylinders: 30, seconds: 60 };

/** Takes one week's checks. */
export function detectBulkChecks(checks: Check[], week: string): Finding[] {
  const people = groupIntoSeries(
    checks.filter(({ time }) => hasTimeOfDay(time)),
    ({ stationId, operatorName, stage }) => [stationId, operatorName, stage],
    ({ time }) => time,
  );
  return people.flatMap((series): Finding | [] => {
    // A person may use two devices, so each run is judged by its own clock.
    const [fine, coarse] = [BY_SECOND, BY_MINUTE].map((limit) =>
      findItemsInRuns(
        series,
        limit.cylinders,
        (run, first, last) =>
          last.time - first.time < limit.seconds * SECOND &&
          run.every(({ time }) => isWholeMinute(time)) === (limit === BY_MINUTE) &&
          uniqBy(run, 'barcode').length === run.length,
      ),
    ) as [Check[], Check[]];
    const [first] = [...fine, ...coarse];
    if (!first) return [];
    const ids = new Set(map([...fine, ...coarse], 'id'));
    const found = series.filter(({ id }) => ids.has(id));
    const gaps = found.slice(1).map(({ time }, index) => (time - (found[index] as Check).time) / SECOND);
    const { cylinders, seconds } = fine.length > 0 ? BY_SECOND : BY_MINUTE;
    return {
      kind: 'bulkChecks',
      stationId: first.stationId,
      week,
      subject: JSON.stringify([first.operatorName, first.stage]),
      reason:
        '同一人在很短的时间内记录了大量气瓶的检查，来不及逐只查看。可能是未检先记或事后补录，也可能是多人共用一个姓名。',
      grounds: [
        createSupportingFigure('检查人员', first.operatorName),
        createSupportingFigure('成批的次数', `${found.length} / ${series.length}`),
        createSupportingFigure('间隔中位数', `${round(median(gaps), 1)} s`),
        createSupportingFigure(
          '开始时间',
          formatInstant(new Date(first.time)).slice(0, 19).replace('T', ' '),
        ),
        createSupportingFigure('预警界限', `${cylinders} / ${seconds} s`),
      ],
      checkIds: map(found, 'id'),
    };
  });
}
