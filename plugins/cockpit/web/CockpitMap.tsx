import { compact, map, max } from 'lodash-es';
import { memo, type ReactNode } from 'react';
import { t } from 'qiping/web';
import { RegionMap } from '../../maps/web/index.ts';
import { spellCount } from './cards.tsx';
import type { Reading } from './reading.ts';
import type { Cockpit } from './useCockpit.ts';

const shade = (share: number): string => `hsl(${216 - 10 * share}, 82%, ${20 + 24 * share}%)`;

/** Each division is the brighter, the more cylinders it has registered. */
export const CockpitMap = memo(function CockpitMap({
  reading: { atlas, divisions, own, onlooker },
  selection,
  isCycling,
  select,
}: { reading: Reading; isCycling: boolean } & Pick<Cockpit, 'selection' | 'select'>): ReactNode {
  const counted = compact([...divisions, own]);
  const most = max(map(counted, 'registerdCylinderCount')) ?? 0;
  const marks = Object.fromEntries(
    counted.map(({ divisionCode, registerdCylinderCount: count }) => [
      divisionCode,
      { color: shade(count && count / most), note: t('登记 {count} 只', { count: spellCount(count) }) },
    ]),
  );
  const selected = onlooker.district ?? selection.DivisionCode;
  // A click on the division that the cycle happens to show picks it, and only the next one clears it.
  const chosen = isCycling ? onlooker.district : selected;
  const legend = divisions.length > 1 && most > 0 && (
    <div className="scale">
      <span>{t('气瓶登记总数')}</span>
      0<i style={{ background: `linear-gradient(90deg, ${shade(0)}, ${shade(1)})` }} />
      {spellCount(most)}
    </div>
  );
  return (
    <RegionMap
      atlas={atlas}
      tone="dark"
      marks={marks}
      selected={selected}
      onSelect={(code) => select({ ...selection, DivisionCode: code === chosen ? undefined : code })}
      legend={legend}
    />
  );
});
