import { attempt, isError } from 'lodash-es';
import { type ReactNode, useEffect, useState } from 'react';
import { t } from 'qiping/web';
import type { Drawing } from '../../maps/web/index.ts';
import { BASE_MAP_FRAME } from '../protocol.ts';
import { openBaseMap } from './amap.ts';

/** An intranet often drops a call to the outside instead of refusing it. */
const PATIENCE_MS = 8000;

/** `onFailure` must be memoised. */
export function BaseMap({
  amapKey,
  securityJsCode,
  onFailure,
  drawing,
}: {
  amapKey: string;
  securityJsCode?: string;
  onFailure: () => void;
  drawing: Drawing;
}): ReactNode {
  const [opened, setOpened] = useState<{ paint: (drawing: Drawing) => void }>();
  useEffect(() => {
    const timer = opened ? undefined : setTimeout(onFailure, PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [opened, onFailure]);
  useEffect(() => {
    if (opened && isError(attempt(opened.paint, drawing))) onFailure();
  }, [opened, drawing, onFailure]);
  return (
    <iframe
      className="base-map"
      title={t('高德地图')}
      src={BASE_MAP_FRAME}
      onLoad={({ currentTarget }) =>
        void openBaseMap(currentTarget, amapKey, securityJsCode).then(
          (paint) => setOpened({ paint }),
          onFailure,
        )
      }
    />
  );
}
