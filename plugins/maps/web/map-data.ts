import { isEqual } from 'lodash-es';
import type { Api } from 'qiping/web';
import { type Boundaries, boundariesUrl, type MapSetting, settingUrl } from '../protocol.ts';

/** The settings and boundaries of an area's map. */
export interface MapData {
  areaCode: string;
  setting: MapSetting;
  boundaries?: Boundaries;
}

/** Reuses `cached` boundaries if they are unchanged. If they fail to load, the map falls back to the grid. */
export async function loadMapData(
  api: Api,
  areaCode: string,
  signal: AbortSignal,
  cached?: MapData,
): Promise<MapData> {
  const setting = await api.call<MapSetting>(settingUrl(areaCode), { signal });
  if (!setting.edition) return { areaCode, setting };
  if (cached?.boundaries && cached.setting.edition === setting.edition)
    return isEqual(setting, cached.setting) ? cached : { ...cached, setting };
  const boundaries = await api.call<Boundaries>(boundariesUrl(areaCode), { signal }).catch(() => undefined);
  return { areaCode, setting, boundaries };
}
