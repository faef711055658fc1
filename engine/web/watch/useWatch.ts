import { useEffect, useState } from 'react';
import { WATCH_PATH } from '../../schema/protocol.ts';
import type { WatchState } from '../../schema/view/views.ts';
import { RECONFIGURED } from '../api.ts';

/** Listens to the events of `serve --watch`. `reloads` increases whenever the server loads changed schemas. */
export function useWatch(): { reloads: number; errors: string[] } {
  const [state, setState] = useState({ reloads: 0, errors: [] as string[] });
  useEffect(() => {
    let source: EventSource | undefined;
    let shown: string | undefined;
    const hear = ({ data }: MessageEvent<string>): void => {
      const { version, errors } = JSON.parse(data) as WatchState;
      const isNew = version !== (shown ?? version);
      shown = version;
      if (isNew) window.dispatchEvent(new Event(RECONFIGURED));
      setState(({ reloads }) => ({ reloads: reloads + Number(isNew), errors }));
    };
    // A browser allows six connections to a host, so a hidden tab disconnects and catches up when it is shown.
    const listen = (): void => {
      source?.close();
      source = document.hidden && shown ? undefined : new EventSource(WATCH_PATH);
      source?.addEventListener('message', hear);
    };
    listen();
    document.addEventListener('visibilitychange', listen);
    return () => {
      document.removeEventListener('visibilitychange', listen);
      source?.close();
    };
  }, []);
  return state;
}
