import { useEffect, useState } from 'react';
import { WATCH_PATH } from '../../schema/protocol.ts';
import type { WatchState } from '../../schema/view/views.ts';
import { CONFIG_CHANGED } from '../api.ts';

/** Listens to the events of `serve --watch`. `reloads` increases whenever the server loads changed schemas. */
export function useSchemaWatch(): { reloads: number; errors: string[] } {
  const [state, setState] = useState({ reloads: 0, errors: [] as string[] });
  useEffect(() => {
    let source: EventSource | undefined;
    let shownVersion: string | undefined;
    let loadedBuild: string | undefined;
    const onMessage = ({ data }: MessageEvent<string>): void => {
      const { version, webBuild, errors } = JSON.parse(data) as WatchState;
      loadedBuild ??= webBuild;
      if (webBuild !== loadedBuild) return location.reload();
      const isNew = version !== (shownVersion ?? version);
      shownVersion = version;
      if (isNew) window.dispatchEvent(new Event(CONFIG_CHANGED));
      setState(({ reloads }) => ({ reloads: reloads + Number(isNew), errors }));
    };
    // A browser allows six connections to a host, so a hidden tab disconnects and catches up when it is shown.
    const connect = (): void => {
      source?.close();
      source = document.hidden && shownVersion ? undefined : new EventSource(WATCH_PATH);
      source?.addEventListener('message', onMessage);
    };
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      source?.close();
    };
  }, []);
  return state;
}
