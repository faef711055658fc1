import { compact, map, max } from 'lodash-es';
import { memo, type ReactNode } from 'react';
import { t } from 'qiping/web';
import { RegionMap } from '../../maps/web/index.ts';
import { formatCount } from './cards.tsx';
import type { Snapshot } from './snapshot.ts';
import type { Cockpit } from './useCockpit.ts';

const shade = (share: number): string => `hsl(${216 - 10 * share}, 82%, ${20 + 24 * share}%)`;

/** The more cylinders a division has registered, the brighter it is drawn. */
export const CockpitMap = memo(function CockpitMap({
  snapshot: { mapData, divisions, own, userScope },
  selection,
  isCycling,
  select,
}: { snapshot: Snapshot; isCycling: boolean } & Pick<Cockpit, 'selection' | 'select'>): ReactNode {
  const counted = compact([...divisions, own]);
  const maxCount = max(map(counted, 'registerdCylinderCount')) ?? 0;
  const regionStyles = Object.fromEntries(
    counted.map(({ divisionCode, registerdCylinderCount: count }) => [
      divisionCode,
      { color: shade(count && count / maxCount), note: t('登记 {count} 只', { count: formatCount(count) }) },
    ]),
  );
  const selected = userScope.district ?? selection.DivisionCode;
  // A click on the division that the cycle happens to show picks it, and only the next one clears it.
  const chosen = isCycling ? userScope.district : selected;
  const legend = divisions.length > 1 && maxCount > 0 && (
    <div className="scale">
      <span>{t('气瓶登记总数')}</span>
      0<i style={{ background: `linear-gradient(90deg, ${shade(0)}, ${shade(1)})` }} />
      {formatCount(maxCount)}
    </div>
  );
  return (
    <RegionMap
      mapData={mapData}
      theme="dark"
      regionStyles={regionStyles}
      selected={selected}
      onSelect={(code) => select({ ...selection, DivisionCode: code === chosen ? undefined : code })}
      legend={legend}
    />
  );
});
