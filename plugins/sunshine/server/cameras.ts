/**
 * Gives the screen a content security policy that allows one station's streams and nothing else. A page load has no
 * token, so the URL carries a key derived from the streams. Only callers who were sent the streams know it, so nobody
 * else learns the cameras' hosts from the policy.
 */
import { compact, map } from 'lodash-es';
import { type Context, queryRows, type Route, screenRoute, sql, withParams } from 'qiping/plugin';
import { sha256 } from '../../login/server/index.ts';
import { type Camera, SCREEN } from '../protocol.ts';

/** This ignores the caller's scope. A camera whose address no key can decrypt counts as having none. */
export async function readCameras({ db, runtime }: Context, stationId: number): Promise<Camera[]> {
  const cameras = await queryRows<Camera>(
    db,
    sql`select id, name, stream_url as "streamUrl" from monitor where station_id = ${stationId} and is_valid order by id`,
  );
  return cameras.map((camera) => ({
    ...camera,
    streamUrl: runtime.keyring.decrypt(camera.streamUrl) ?? null,
  }));
}

const listStreamUrls = (cameras: Camera[]): string[] => compact(map(cameras, 'streamUrl'));

export function playableAt(stationId: number, cameras: Camera[]): string | null {
  const streams = listStreamUrls(cameras);
  const key = sha256(streams.join(' ')).slice(0, 16);
  return streams.length > 0 ? withParams(SCREEN, { StationId: stationId, key }) : null;
}

export const sunshineScreenRoute: Route = screenRoute(SCREEN, async (context) => {
  const stationId = Number(/[?&]StationId=(\d{1,15})&key=/.exec(context.request.url)?.[1] ?? 0);
  const cameras = stationId ? await readCameras(context, stationId) : [];
  if (context.request.url !== playableAt(stationId, cameras)) return {};
  // hls.js fetches the segments itself, and hands them to the video element as a blob.
  return { 'connect-src': listStreamUrls(cameras).map((url) => new URL(url).origin), 'media-src': ['blob:'] };
});
