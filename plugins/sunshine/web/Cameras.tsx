import { VideoCameraOutlined } from '@ant-design/icons';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { t } from 'qiping/web';
import type { Camera } from '../protocol.ts';
import type { StreamStatus } from './play-stream.ts';

/** More streams than this are too small to see, and too heavy for a wall display's computer. */
const MAX_CAMERAS = 9;

function Placeholder({ title, hint }: { title: string; hint?: string }): ReactNode {
  return (
    <div className="placeholder" role="status">
      <VideoCameraOutlined aria-hidden />
      <strong>{title}</strong>
      <span>{hint}</span>
    </div>
  );
}

function Stream({ url }: { url: string }): ReactNode {
  const video = useRef<HTMLVideoElement>(null);
  const [status, setStatus] = useState<StreamStatus | 'unloaded'>('connecting');
  useEffect(() => {
    let isShown = true;
    const playing = import('./play-stream.ts').then(
      ({ playStream }) => (isShown && video.current ? playStream(video.current, url, setStatus) : undefined),
      () => setStatus('unloaded'),
    );
    return () => {
      isShown = false;
      void playing.then((stop) => stop?.());
    };
  }, [url]);
  const notices = {
    live: <span className="live">{t('直播中')}</span>,
    connecting: <Placeholder title={t('正在连接摄像头')} />,
    offline: <Placeholder title={t('摄像头离线')} hint={t('收不到实时画面，正在自动重连')} />,
    unplayable: (
      <Placeholder
        title={t('此浏览器不能播放这路视频')}
        hint={t('请把摄像头的编码设为 H.264，或更换浏览器')}
      />
    ),
    unloaded: <Placeholder title={t('这部分页面没能加载，请检查网络后重试')} />,
  };
  return (
    <div className={`stream ${status}`}>
      <video ref={video} muted autoPlay playsInline />
      {notices[status]}
    </div>
  );
}

export function Cameras({ cameras }: { cameras: Camera[] }): ReactNode {
  const shown = cameras.slice(0, MAX_CAMERAS);
  const columnCount = shown.length > 2 ? Math.ceil(Math.sqrt(shown.length)) : 1;
  return (
    <section className="panel">
      <h2>
        {t('现场视频')}
        {cameras.length > MAX_CAMERAS && (
          <small>
            {t('共 {count} 路，只显示前 {most} 路', { count: cameras.length, most: MAX_CAMERAS })}
          </small>
        )}
      </h2>
      <div className="cameras" style={{ gridTemplateColumns: `repeat(${columnCount}, 1fr)` }}>
        {shown.map(({ id, name, streamUrl }) => (
          <figure key={id}>
            {streamUrl ? (
              <Stream key={streamUrl} url={streamUrl} />
            ) : (
              <Placeholder title={t('摄像头未接入')} hint={t('还没有登记视频流地址')} />
            )}
            <figcaption>{name}</figcaption>
          </figure>
        ))}
        {shown.length === 0 && (
          <figure>
            <Placeholder title={t('该单位没有摄像头')} hint={t('监管单位可以在“视频监控”中添加')} />
          </figure>
        )}
      </div>
    </section>
  );
}
