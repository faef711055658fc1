import { VideoCameraOutlined } from '@ant-design/icons';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { t } from 'qiping/web';
import type { Camera } from '../protocol.ts';
import type { Signal } from './keep-playing.ts';

/** More streams than this are too small to see, and too many for a wall's computer. */
const MOST_SHOWN = 9;

function Blank({ title, advice }: { title: string; advice?: string }): ReactNode {
  return (
    <div className="blank" role="status">
      <VideoCameraOutlined aria-hidden />
      <strong>{title}</strong>
      <span>{advice}</span>
    </div>
  );
}

function Stream({ url }: { url: string }): ReactNode {
  const video = useRef<HTMLVideoElement>(null);
  const [signal, setSignal] = useState<Signal | 'unloaded'>('connecting');
  useEffect(() => {
    let isShown = true;
    const playing = import('./keep-playing.ts').then(
      ({ keepPlaying }) =>
        isShown && video.current ? keepPlaying(video.current, url, setSignal) : undefined,
      () => setSignal('unloaded'),
    );
    return () => {
      isShown = false;
      void playing.then((stop) => stop?.());
    };
  }, [url]);
  const notices = {
    live: <span className="live">{t('直播中')}</span>,
    connecting: <Blank title={t('正在连接摄像头')} />,
    offline: <Blank title={t('摄像头离线')} advice={t('收不到实时画面，正在自动重连')} />,
    unplayable: (
      <Blank title={t('此浏览器不能播放这路视频')} advice={t('请把摄像头的编码设为 H.264，或更换浏览器')} />
    ),
    unloaded: <Blank title={t('这部分页面没能加载，请检查网络后重试')} />,
  };
  return (
    <div className={`stream ${signal}`}>
      <video ref={video} muted autoPlay playsInline />
      {notices[signal]}
    </div>
  );
}

export function Cameras({ cameras }: { cameras: Camera[] }): ReactNode {
  const shown = cameras.slice(0, MOST_SHOWN);
  const across = shown.length > 2 ? Math.ceil(Math.sqrt(shown.length)) : 1;
  return (
    <section className="panel">
      <h2>
        {t('现场视频')}
        {cameras.length > MOST_SHOWN && (
          <small>{t('共 {count} 路，只显示前 {most} 路', { count: cameras.length, most: MOST_SHOWN })}</small>
        )}
      </h2>
      <div className="cameras" style={{ gridTemplateColumns: `repeat(${across}, 1fr)` }}>
        {shown.map(({ id, name, streamUrl }) => (
          <figure key={id}>
            {streamUrl ? (
              <Stream key={streamUrl} url={streamUrl} />
            ) : (
              <Blank title={t('摄像头未接入')} advice={t('还没有登记视频流地址')} />
            )}
            <figcaption>{name}</figcaption>
          </figure>
        ))}
        {shown.length === 0 && (
          <figure>
            <Blank title={t('该单位没有摄像头')} advice={t('监管单位可以在“视频监控”中添加')} />
          </figure>
        )}
      </div>
    </section>
  );
}
