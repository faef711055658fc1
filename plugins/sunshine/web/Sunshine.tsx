import { Select } from 'antd';
import { type ReactNode, useEffect } from 'react';
import { useSearchParams } from 'react-router-dom';
import { t, TopBar, useGet, UserMenu, useRootClass } from 'qiping/web';
import { Cameras } from './Cameras.tsx';
import { INITIAL_URL } from './plugin.ts';
import { Records } from './Records.tsx';
import { useFeed } from './useFeed.ts';
import './sunshine.css';

const STATIONS = '/api/samr/DropDown/fillingstation';
const STATIONS_SECONDS = 600;

function StationPicker({ id, onPick }: { id?: number; onPick: (id: number) => void }): ReactNode {
  const stations =
    useGet<{ id: number; name: string }[]>(STATIONS, { pollSeconds: STATIONS_SECONDS }).data ?? [];
  const others = stations.filter((station) => station.id !== id);
  return (
    others.length > 0 && (
      <Select<number | null>
        showSearch
        aria-label={t('切换充装单位')}
        placeholder={t('切换充装单位')}
        optionFilterProp="label"
        popupMatchSelectWidth={false}
        options={others.map((station) => ({ value: station.id, label: station.name }))}
        value={null}
        onChange={(picked) => picked && onPick(picked)}
      />
    )
  );
}

export default function Sunshine(): ReactNode {
  useRootClass('sunshine-open');
  const [params, setParams] = useSearchParams();
  const { feed, error } = useFeed(params.get('StationId'));
  const redirectUrl = feed?.playableAt === INITIAL_URL ? undefined : feed?.playableAt;
  useEffect(() => {
    if (redirectUrl) location.replace(redirectUrl);
  }, [redirectUrl]);
  const time = feed?.time.slice(0, 19).replace('T', ' ');
  return (
    <div className={feed && error ? 'sunshine stale' : 'sunshine'}>
      <TopBar end={<UserMenu />} />
      <header className="heading">
        <h1>
          <span className="brand">{t('阳光充装')}</span>
          <span className="name">{feed?.station.name}</span>
          <small>{feed?.station.divisionName}</small>
        </h1>
        <StationPicker id={feed?.station.id} onPick={(id) => setParams({ StationId: String(id) })} />
        {time && (
          <p className="updated" role={error && 'alert'}>
            {error ? t('连接中断，正在重试；以下是 {time} 的数据', { time }) : t('更新于 {time}', { time })}
          </p>
        )}
      </header>
      {feed && !redirectUrl ? (
        <main>
          <Cameras cameras={feed.cameras} />
          <Records feed={feed} />
        </main>
      ) : (
        <p className="empty" role={error && 'alert'}>
          {error?.message ?? t('正在加载')}
        </p>
      )}
    </div>
  );
}
