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
import type { Reading } from './reading.ts';
import { useCockpit } from './useCockpit.ts';
import './cockpit.css';

// Made once, these are not drawn again at each step of the cycle.
const BAR = (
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

const timeOf = ({ time }: Reading): string => formatInstant(time).slice(0, 19).replace('T', ' ');

/** What the figures on the cards are of. */
function Heading({ reading: { selection, divisions, atlas } }: { reading: Reading }): ReactNode {
  const division = divisions.find(({ divisionCode }) => divisionCode === selection.DivisionCode);
  const tab = tabOf(selection.CylinderCategory);
  return (
    <h1>
      <span className={division && 'chosen'}>{division?.divisionName ?? atlas.setting.areaName}</span>{' '}
      <small>{t(tab?.category ? tab.title : '全部气瓶')}</small>
    </h1>
  );
}

export default function Cockpit(): ReactNode {
  useRootClass('shows-cockpit');
  const [address] = useSearchParams();
  const [isPaused, setPaused] = useState(false);
  // A division that the user has picked stays until they let go of it.
  const [isPicked, setPicked] = useState(false);
  const isCycling = !isPaused && !isPicked;
  const { reading, error, selection, isLoading, select } = useCockpit(
    { CylinderCategory: tabOf(address.get('CylinderCategory'))?.category },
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
        <Card key={spec.figure} spec={spec} reading={reading} />
      ))}
    </section>
  );
  const cycling = isCycling ? t('暂停轮播') : t('继续轮播');

  return (
    <div className={error ? 'cockpit stale' : 'cockpit'}>
      {BAR}
      <main>
        <Menu open={selection.CylinderCategory} select={pick} />
        {cards(LEFT_CARDS)}
        <section className="stage">
          <header>
            {reading && <Heading reading={reading} />}
            <span className="as-of">
              {reading && t('更新于 {time}', { time: timeOf(reading).slice(11) })}
            </span>
            {reading && reading.divisions.length > 1 && (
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
                {reading
                  ? t('数据已过期：这是 {time} 的数字，正在自动重试', { time: timeOf(reading) })
                  : t('数据没能加载，正在自动重试')}
              </b>
              <span>{error.message}</span>
            </p>
          )}
          {reading && (
            <CockpitMap reading={reading} selection={selection} isCycling={isCycling} select={pick} />
          )}
        </section>
        {cards(RIGHT_CARDS)}
      </main>
    </div>
  );
}
