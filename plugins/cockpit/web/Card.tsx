import { maxBy } from 'lodash-es';
import { type CSSProperties, memo, type ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { canOpen, dayOf, t, useAppState } from 'qiping/web';
import { type FigureName, FIGURES, buildFigureLink } from '../protocol.ts';
import { type CardSpec, formatCount } from './cards.tsx';
import type { Snapshot } from './snapshot.ts';

const NAME_LENGTH = 11;

function shorten(name: string): string {
  const letters = [...name];
  return letters.length > NAME_LENGTH ? `${letters.slice(0, NAME_LENGTH).join('')}…` : name;
}

/** A bar for the figure in each division, and the rank of the selected one. */
function Distribution({
  figure,
  snapshot: { divisions: subdivisions, own: areaFigures, selection },
}: {
  figure: FigureName;
  snapshot: Snapshot;
}): ReactNode {
  const divisions = areaFigures ? [...subdivisions, areaFigures] : subdivisions;
  const top = maxBy(divisions, figure);
  if (divisions.length < 2 || !top?.[figure]) return null;
  const selected = divisions.find(({ divisionCode }) => divisionCode === selection.DivisionCode);
  const formatRank = (count: number): string =>
    count === 0
      ? t('各地区分布')
      : t('{total} 个地区中第 {place} 位', {
          total: divisions.length,
          place: divisions.filter((other) => other[figure] > count).length + 1,
        });
  return (
    <div className="distribution">
      <div className="bars" aria-hidden>
        {divisions.map((division) => (
          <i
            key={division.divisionCode}
            className={division === selected ? 'selected' : undefined}
            title={`${division.divisionName} ${formatCount(division[figure])}`}
            style={{ height: `${(100 * division[figure]) / top[figure]}%` }}
          />
        ))}
      </div>
      {formatRank(selected?.[figure] ?? 0)}
    </div>
  );
}

/** A barcode is never shortened, because a part of it could be another cylinder's. */
function Sample({ name, value }: { name: CardSpec['sample']; value?: string }): ReactNode {
  const isName = name.endsWith('Name');
  return (
    <p className="sample">
      <span>{isName ? t('最新单位') : t('最新条码')}</span>
      <span title={value}>{value ? (isName ? shorten(value) : value) : t('暂无数据')}</span>
    </p>
  );
}

export const Card = memo(function Card({
  spec,
  snapshot,
}: {
  spec: CardSpec;
  snapshot?: Snapshot;
}): ReactNode {
  const appState = useAppState();
  const { figure, title, unit, icon, sample } = spec;
  const count = snapshot ? formatCount(snapshot.figures[figure]) : '–';
  const seesRows = snapshot?.userScope.seesRows;
  const content = (
    <>
      <h2>
        {icon}
        {t(title)}
      </h2>
      <p className="figure" style={{ '--digits': count.length } as CSSProperties}>
        <b>{count}</b>
        {t(unit, { count: '' })}
      </p>
      {snapshot && <Distribution figure={figure} snapshot={snapshot} />}
      {seesRows && <Sample name={sample} value={snapshot.samples[sample]} />}
    </>
  );
  return seesRows && canOpen(appState, `/${FIGURES[figure].report}`) ? (
    <Link className="card" to={buildFigureLink(figure, snapshot.counted, dayOf(snapshot.time))}>
      {content}
    </Link>
  ) : (
    <div className="card">{content}</div>
  );
});
