import { maxBy } from 'lodash-es';
import { type CSSProperties, memo, type ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { canOpen, dayOf, t, useAppState } from 'qiping/web';
import { type FigureName, FIGURES, buildFigureLink } from '../protocol.ts';
import { type CardSpec, spellCount } from './cards.tsx';
import type { Reading } from './reading.ts';

const NAME_LENGTH = 11;

function shorten(name: string): string {
  const letters = [...name];
  return letters.length > NAME_LENGTH ? `${letters.slice(0, NAME_LENGTH).join('')}…` : name;
}

/** The figure in each division, and where the selected one stands among them. */
function Spread({
  figure,
  reading: { divisions: below, own: itself, selection },
}: {
  figure: FigureName;
  reading: Reading;
}): ReactNode {
  const divisions = itself ? [...below, itself] : below;
  const top = maxBy(divisions, figure);
  if (divisions.length < 2 || !top?.[figure]) return null;
  const own = divisions.find(({ divisionCode }) => divisionCode === selection.DivisionCode);
  const standing = (count: number): string =>
    count === 0
      ? t('各地区分布')
      : t('{total} 个地区中第 {place} 位', {
          total: divisions.length,
          place: divisions.filter((other) => other[figure] > count).length + 1,
        });
  return (
    <div className="spread">
      <div className="bars" aria-hidden>
        {divisions.map((division) => (
          <i
            key={division.divisionCode}
            className={division === own ? 'own' : undefined}
            title={`${division.divisionName} ${spellCount(division[figure])}`}
            style={{ height: `${(100 * division[figure]) / top[figure]}%` }}
          />
        ))}
      </div>
      {standing(own?.[figure] ?? 0)}
    </div>
  );
}

/** A barcode is shown whole: cut short, it would name another cylinder. */
function Sample({ name, value }: { name: CardSpec['sample']; value?: string }): ReactNode {
  const isName = name.endsWith('Name');
  return (
    <p className="sample">
      <span>{isName ? t('最新单位') : t('最新条码')}</span>
      <span title={value}>{value ? (isName ? shorten(value) : value) : t('暂无数据')}</span>
    </p>
  );
}

export const Card = memo(function Card({ spec, reading }: { spec: CardSpec; reading?: Reading }): ReactNode {
  const world = useAppState();
  const { figure, title, counted, icon, sample } = spec;
  const count = reading ? spellCount(reading.figures[figure]) : '–';
  const seesRows = reading?.onlooker.seesRows;
  const content = (
    <>
      <h2>
        {icon}
        {t(title)}
      </h2>
      <p className="figure" style={{ '--digits': count.length } as CSSProperties}>
        <b>{count}</b>
        {t(counted, { count: '' })}
      </p>
      {reading && <Spread figure={figure} reading={reading} />}
      {seesRows && <Sample name={sample} value={reading.samples[sample]} />}
    </>
  );
  return seesRows && canOpen(world, `/${FIGURES[figure].report}`) ? (
    <Link className="card" to={buildFigureLink(figure, reading.counted, dayOf(reading.time))}>
      {content}
    </Link>
  ) : (
    <div className="card">{content}</div>
  );
});
