import { PauseOutlined, PlayCircleOutlined, ReloadOutlined, WarningOutlined } from '@ant-design/icons';
import { type ReactNode, useCallback, useState } from 'react';
import { useSearchParams } from 'react-router-dom';
import { formatInstant, t, TopBar, UserMenu, useRootClass } from 'qiping/web';
import type { Selection } from '../protocol.ts';
import { Card } from './Card.tsx';
import { type CardSpec, LEFT_CARDS, RIGHT_CARDS } from './cards.tsx';
import { Clock } from './Clock.tsx';
import { CockpitMap } from './CockpitMap.tsx';
import { Menu, tabOf } from './Menu.tsx';
import type { Snapshot } from './snapshot.ts';
import { useCockpit } from './useCockpit.ts';
import './cockpit.css';

// These elements are constants, so that React skips them at each step of the cycle.
const TOP_BAR = (
  <TopBar end={<UserMenu />}>
    <Clock />
  </TopBar>
);
const ICONS = {
  pause: <PauseOutlined aria-hidden />,
  play: <PlayCircleOutlined aria-hidden />,
  reload: <ReloadOutlined aria-hidden />,
  reloading: <ReloadOutlined aria-hidden spin />,
};

const timeOf = ({ time }: Snapshot): string => formatInstant(time).slice(0, 19).replace('T', ' ');

/** Names the area and the category that the cards count. */
function Heading({ snapshot: { selection, divisions, mapData } }: { snapshot: Snapshot }): ReactNode {
  const division = divisions.find(({ divisionCode }) => divisionCode === selection.DivisionCode);
  const tab = tabOf(selection.CylinderCategory);
  return (
    <h1>
      <span className={division && 'selected'}>{division?.divisionName ?? mapData.setting.areaName}</span>{' '}
      <small>{t(tab?.category ? tab.title : '全部气瓶')}</small>
    </h1>
  );
}

export default function Cockpit(): ReactNode {
  useRootClass('cockpit-open');
  const [searchParams] = useSearchParams();
  const [isPaused, setPaused] = useState(false);
  // A division that the user has picked stays selected until they deselect it.
  const [isPicked, setPicked] = useState(false);
  const isCycling = !isPaused && !isPicked;
  const { snapshot, error, selection, isLoading, select } = useCockpit(
    { CylinderCategory: tabOf(searchParams.get('CylinderCategory'))?.category },
    isCycling,
  );
  const pick = useCallback(
    (picked: Selection): void => {
      setPicked(picked.DivisionCode !== undefined);
      select(picked);
    },
    [select],
  );
  const toggleCycle = (): void => {
    setPaused(isCycling);
    setPicked(false);
  };
  const cards = (specs: CardSpec[]): ReactNode => (
    <section className="cards" aria-busy={isLoading}>
      {specs.map((spec) => (
        <Card key={spec.figure} spec={spec} snapshot={snapshot} />
      ))}
    </section>
  );
  const cycling = isCycling ? t('暂停轮播') : t('继续轮播');

  return (
    <div className={error ? 'cockpit stale' : 'cockpit'}>
      {TOP_BAR}
      <main>
        <Menu open={selection.CylinderCategory} select={pick} />
        {cards(LEFT_CARDS)}
        <section className="map-panel">
          <header>
            {snapshot && <Heading snapshot={snapshot} />}
            <span className="as-of">
              {snapshot && t('更新于 {time}', { time: timeOf(snapshot).slice(11) })}
            </span>
            {snapshot && snapshot.divisions.length > 1 && (
              <button type="button" aria-label={cycling} title={cycling} onClick={toggleCycle}>
                {isCycling ? ICONS.pause : ICONS.play}
              </button>
            )}
            <button type="button" aria-label={t('刷新')} title={t('刷新')} onClick={() => select(selection)}>
              {isLoading ? ICONS.reloading : ICONS.reload}
            </button>
          </header>
          {error && (
            <p role="alert">
              <WarningOutlined aria-hidden />
              <b>
                {snapshot
                  ? t('数据已过期：这是 {time} 的数字，正在自动重试', { time: timeOf(snapshot) })
                  : t('数据没能加载，正在自动重试')}
              </b>
              <span>{error.message}</span>
            </p>
          )}
          {snapshot && (
            <CockpitMap snapshot={snapshot} selection={selection} isCycling={isCycling} select={pick} />
          )}
        </section>
        {cards(RIGHT_CARDS)}
      </main>
    </div>
  );
}
