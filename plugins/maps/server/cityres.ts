/** Serves the boundaries and the settings under `cityres/{areaCode}/`. */
import {
  type EntityRow,
  findStoredRows,
  msg,
  notFound,
  type RequestContext,
  RequestError,
  withoutScope,
} from 'qiping/plugin';
import { INITIAL_ZOOM, type MapSetting, type Position } from '../protocol.ts';
import { readMapArea } from './areas.ts';
import type { Area } from './geojson.ts';
import { parseBubbles } from './settings.ts';

function buildMapSetting({ name, divisions }: Area, row: EntityRow | undefined): MapSetting {
  const {
    bubbles,
    centerLongitude = null,
    centerLatitude,
    mapZoom,
    reviewNumber,
    content,
  } = row ?? ({} as EntityRow);
  return {
    bubbleData: parseBubbles(bubbles),
    dashboardMapCenter:
      centerLongitude === null ? null : ([centerLongitude, centerLatitude].map(Number) as Position),
    mapZoom: Number(mapZoom ?? INITIAL_ZOOM),
    reviewNumber: reviewNumber ? String(reviewNumber) : null,
    areaName: name,
    divisions,
    edition: content ? String(content).slice(0, 16) : null,
  };
}

export async function handleCityres(context: RequestContext): Promise<MapSetting | Buffer> {
  const { areaCode = '', file = '' } = context.segments;
  const isSetting = file.toLowerCase() === 'setting.json';
  if (!isSetting && file.toLowerCase() !== `${areaCode}.json`) throw notFound(context);
  const area = await readMapArea(context.db, areaCode);
  const [row] = await findStoredRows(
    withoutScope(context, 'boundaries are public'),
    'boundary',
    'divisionCode',
    [area.code],
  );
  if (isSetting) return buildMapSetting(area, row);
  if (!row) throw new RequestError('notFound', msg('{area}还没有上传地图边界', { area: area.name }));
  const { content } = await context.runtime.files.get(String(row.content));
  context.reply.type('application/json; charset=utf-8');
  return content;
}
