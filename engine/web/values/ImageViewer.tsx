import {
  DownloadOutlined,
  LeftOutlined,
  RightOutlined,
  RotateLeftOutlined,
  RotateRightOutlined,
  ZoomInOutlined,
  ZoomOutOutlined,
} from '@ant-design/icons';
import { Button } from 'antd';
import { type PointerEvent, type ReactNode, useState } from 'react';
import { t } from '../language.ts';
import { toCssTransform, rotateBy, INITIAL_TRANSFORM, ZOOM, zoomBy } from './image-transform.ts';

export interface Picture {
  name: string;
  fileName: string;
  source: string;
}

function ToolButton({
  title,
  icon,
  ...props
}: {
  title: string;
  icon: ReactNode;
  disabled?: boolean;
  onClick?: () => void;
  href?: string;
  download?: string;
}): ReactNode {
  return <Button type="text" title={title} aria-label={title} icon={icon} {...props} />;
}

export function ImageViewer({ pictures }: { pictures: Picture[] }): ReactNode {
  const [index, setIndex] = useState(0);
  const [transform, setTransform] = useState(INITIAL_TRANSFORM);
  const picture = pictures[index];
  const show = (next: number): void => {
    setIndex((next + pictures.length) % pictures.length);
    setTransform(INITIAL_TRANSFORM);
  };
  const drag = ({ currentTarget, pointerId, movementX, movementY }: PointerEvent): void => {
    if (currentTarget.hasPointerCapture(pointerId))
      setTransform((now) => ({ ...now, x: now.x + movementX, y: now.y + movementY }));
  };
  if (!picture) return null;
  return (
    <div className="viewer">
      <div
        className="viewport"
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={drag}
      >
        <img
          src={picture.source}
          alt={picture.name}
          draggable={false}
          style={{ transform: toCssTransform(transform) }}
        />
      </div>
      <div className="tools">
        <ToolButton title={t('上一张')} icon={<LeftOutlined />} onClick={() => show(index - 1)} />
        <span>{`${picture.name} ${index + 1} / ${pictures.length}`}</span>
        <ToolButton title={t('下一张')} icon={<RightOutlined />} onClick={() => show(index + 1)} />
        <ToolButton
          title={t('缩小')}
          icon={<ZoomOutOutlined />}
          disabled={transform.zoom <= ZOOM.least}
          onClick={() => setTransform(zoomBy(transform, -1))}
        />
        <span>{`${transform.zoom * 100}%`}</span>
        <ToolButton
          title={t('放大')}
          icon={<ZoomInOutlined />}
          disabled={transform.zoom >= ZOOM.most}
          onClick={() => setTransform(zoomBy(transform, 1))}
        />
        <ToolButton
          title={t('向左旋转')}
          icon={<RotateLeftOutlined />}
          onClick={() => setTransform(rotateBy(transform, -1))}
        />
        <ToolButton
          title={t('向右旋转')}
          icon={<RotateRightOutlined />}
          onClick={() => setTransform(rotateBy(transform, 1))}
        />
        <ToolButton
          title={t('下载')}
          icon={<DownloadOutlined />}
          href={picture.source}
          download={picture.fileName}
        />
      </div>
      <div className="thumbnails">
        {pictures.map(({ name, source }, each) => (
          <button
            key={each}
            type="button"
            aria-label={name}
            aria-current={each === index}
            onClick={() => show(each)}
          >
            <img src={source} alt="" />
          </button>
        ))}
      </div>
    </div>
  );
}
