import { attempt, isError } from 'lodash-es';
import { type ReactNode, useEffect, useState } from 'react';
import { t } from 'qiping/web';
import type { MapProps } from '../../maps/web/index.ts';
import { BASE_MAP_FRAME } from '../protocol.ts';
import { openBaseMap } from './amap.ts';

/** An intranet's firewall often drops outbound requests silently, so loading needs a timeout. */
const TIMEOUT_MS = 8000;

/** `onFailure` must be memoised. */
export function BaseMap({
  amapKey,
  securityJsCode,
  onFailure,
  mapProps,
}: {
  amapKey: string;
  securityJsCode?: string;
  onFailure: () => void;
  mapProps: MapProps;
}): ReactNode {
  const [opened, setOpened] = useState<{ render: (mapProps: MapProps) => void }>();
  useEffect(() => {
    const timer = opened ? undefined : setTimeout(onFailure, TIMEOUT_MS);
    return () => clearTimeout(timer);
  }, [opened, onFailure]);
  useEffect(() => {
    if (opened && isError(attempt(opened.render, mapProps))) onFailure();
  }, [opened, mapProps, onFailure]);
  return (
    <iframe
      className="base-map"
      title={t('高德地图')}
      src={BASE_MAP_FRAME}
      onLoad={({ currentTarget }) =>
        void openBaseMap(currentTarget, amapKey, securityJsCode).then(
          (render) => setOpened({ render }),
          onFailure,
        )
      }
    />
  );
}
