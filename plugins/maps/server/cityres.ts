/** Serves the boundaries and the settings under `cityres/{areaCode}/`. */
import type { Row } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { type Call, notFound } from '../../../engine/server/http/call.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';
import { INITIAL_ZOOM, type MapSetting, type Position } from '../protocol.ts';
import { areaOf } from './areas.ts';
import type { Area } from './geojson.ts';
import { bubblesIn } from './settings.ts';

function settingOf({ name, divisions }: Area, row: Row | undefined): MapSetting {
  const {
    bubbles,
    centerLongitude = null,
    centerLatitude,
    mapZoom,
    reviewNumber,
    content,
  } = row ?? ({} as Row);
  return {
    bubbleData: bubblesIn(bubbles),
    dashboardMapCenter:
      centerLongitude === null ? null : ([centerLongitude, centerLatitude].map(Number) as Position),
    mapZoom: Number(mapZoom ?? INITIAL_ZOOM),
    reviewNumber: reviewNumber ? String(reviewNumber) : null,
    areaName: name,
    divisions,
    edition: content ? String(content).slice(0, 16) : null,
  };
}

export async function answerCityres(call: Call): Promise<MapSetting | Buffer> {
  const { areaCode = '', file = '' } = call.segments;
  const isSetting = file.toLowerCase() === 'setting.json';
  if (!isSetting && file.toLowerCase() !== `${areaCode}.json`) throw notFound(call);
  const area = await areaOf(call.db, areaCode);
  const [row] = await storedWith(call, 'boundary', 'divisionCode', [area.code]);
  if (isSetting) return settingOf(area, row);
  if (!row) throw new Refusal('notFound', phrase('{area}还没有上传地图边界', { area: area.name }));
  const { content } = await call.platform.files.get(String(row.content));
  call.reply.type('application/json; charset=utf-8');
  return content;
}
