import { isEqual } from 'lodash-es';
import type { Api } from 'qiping/web';
import { type Boundaries, boundariesUrl, type MapSetting, settingUrl } from '../protocol.ts';

/** All that a map of an area is drawn from. */
export interface Atlas {
  areaCode: string;
  setting: MapSetting;
  boundaries?: Boundaries;
}

/** What is `known` already is kept as far as it still holds. Boundaries that fail to load give way to the grid. */
export async function loadAtlas(
  api: Api,
  areaCode: string,
  signal: AbortSignal,
  known?: Atlas,
): Promise<Atlas> {
  const setting = await api.call<MapSetting>(settingUrl(areaCode), { signal });
  if (!setting.edition) return { areaCode, setting };
  if (known?.boundaries && known.setting.edition === setting.edition)
    return isEqual(setting, known.setting) ? known : { ...known, setting };
  const boundaries = await api.call<Boundaries>(boundariesUrl(areaCode), { signal }).catch(() => undefined);
  return { areaCode, setting, boundaries };
}
