import { Progress } from 'antd';
import { round } from 'lodash-es';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { canOpen, t, useAppState, Value, type ValueKind, withParams } from 'qiping/web';
import {
  type BaseName,
  type Counts,
  isSmallSample,
  type PartName,
  PARTS,
  rateOf,
  MIN_SAMPLE_SIZE,
} from '../formula.ts';
import { FACTORS, type NamedRating } from '../protocol.ts';

const TITLES: Record<PartName, string> = {
  abnormal: '异常充装',
  overdue: '超期气瓶',
  licence: '许可证失效',
  warnings: '未排除预警',
  problems: '未销号问题',
};
const BASES: Record<BaseName, string> = {
  fillings: '近 90 天充装',
  cylinders: '在用气瓶',
  stations: '启用单位',
};

/** A ceiling above 1 is a count per station, not a percentage. */
function formatRates(name: PartName, counts: Counts): string {
  const [rate, { ceiling, padding }] = [rateOf(name, counts), PARTS[name]];
  return ceiling > 1
    ? t('每家 {rate} 条，{ceiling} 条满分', { rate: round(rate, 2), ceiling })
    : t(padding ? '校正后 {rate}%，{ceiling}% 满分' : '占 {rate}%，{ceiling}% 满分', {
        rate: round(100 * rate, 1),
        ceiling: round(100 * ceiling),
      });
}

/** Shows the parts that make up a score, with a link from each count to its rows. */
export function ScoreParts({ rating, levels }: { rating: NamedRating; levels: ValueKind }): ReactNode {
  const { name, score, level, points, counts, filters } = rating;
  const isLinked = canOpen(useAppState(), `/${FACTORS}`);
  const count = (measure: keyof Counts, title: string): ReactNode =>
    isLinked && counts[measure] > 0 ? (
      <Link
        aria-label={`${t(title)} ${counts[measure]}`}
        to={withParams(`/${FACTORS}`, { ...filters, DrillColumn: measure })}
      >
        {counts[measure]}
      </Link>
    ) : (
      counts[measure]
    );
  return (
    <section className="score-parts" aria-label={t('评分构成')}>
      <header aria-live="polite">
        <h2>{name}</h2>
        <Value value={level} kind={levels} />
        <b>{score.toFixed(1)}</b>
      </header>
      <ul>
        {(Object.keys(PARTS) as PartName[]).map((key) => {
          const part = PARTS[key];
          return (
            <li key={key}>
              <h3>
                {t(TITLES[key])} {isSmallSample(part, counts) && <small>{t('样本不足')}</small>}
              </h3>
              <span>
                <b>{points[key].toFixed(1)}</b> / {part.weight}
              </span>
              <Progress
                aria-hidden
                percent={(100 * points[key]) / part.weight}
                showInfo={false}
                status="normal"
                size="small"
              />
              <span>
                {count(key, TITLES[key])} / {count(part.base, BASES[part.base])} {t(BASES[part.base])}
              </span>
              <span>{formatRates(key, counts)}</span>
            </li>
          );
        })}
      </ul>
      <p className="muted">
        {t(
          '总分是各项之和。充装和气瓶的比率在分母上加 {sample}，以免少数几例就得高分；其中一项不足 {sample} 例的，不评为低风险。',
          { sample: MIN_SAMPLE_SIZE },
        )}
      </p>
    </section>
  );
}
