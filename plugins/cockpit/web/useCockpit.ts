/**
 * The cockpit's state: the selection, the automatic cycle through the divisions, and retries when the server is down.
 */
import { App } from 'antd';
import { findIndex } from 'lodash-es';
import { useCallback, useEffect, useRef, useState } from 'react';
import { pollingApi, signedInApi, unreachableError } from 'qiping/web';
import type { Selection } from '../protocol.ts';
import { fetchSnapshot, type Snapshot } from './snapshot.ts';

const CYCLE_MS = 10_000;
/** A server that has not answered within this time is treated as unreachable. */
const TIMEOUT_MS = 15_000;

interface SnapshotRequest {
  selection: Selection;
  /** Whether the user made the request, not the cycle. Only the user's requests keep the session active. */
  isByUser: boolean;
  startedAt: number;
}

export interface Cockpit {
  /** The most recently loaded snapshot. */
  snapshot?: Snapshot;
  /** Set if the latest request failed, so that the snapshot is out of date. */
  error?: Error;
  /** The snapshot's selection, or the user's new one while its figures are loading. */
  selection: Selection;
  isLoading: boolean;
  select: (selection: Selection) => void;
}

const createRequest = (selection: Selection, isByUser: boolean): SnapshotRequest => ({
  selection,
  isByUser,
  startedAt: performance.now(),
});

/** After the last division, the cycle shows the whole area. */
function nextSelection({ selection, divisions }: Snapshot): Selection {
  const index = findIndex(divisions, ({ divisionCode }) => divisionCode === selection.DivisionCode);
  return { ...selection, DivisionCode: divisions[index + 1]?.divisionCode };
}

export function useCockpit(first: Selection, isCycling: boolean): Cockpit {
  const { message } = App.useApp();
  const [request, setRequest] = useState(() => createRequest(first, true));
  const [{ completed, snapshot, error }, setOutcome] = useState<
    Pick<Cockpit, 'snapshot' | 'error'> & { completed?: SnapshotRequest }
  >({});
  const last = useRef<Snapshot>();

  useEffect(() => {
    const controller = new AbortController();
    const end = (): void => {
      clearTimeout(deadline);
      controller.abort();
    };
    const settle = (fresh?: Snapshot, failure?: Error): void => {
      if (controller.signal.aborted) return;
      end();
      if (failure && request.isByUser && last.current)
        void message.error({ key: 'cockpit', content: failure.message });
      last.current = fresh ?? last.current;
      setOutcome({ completed: request, snapshot: last.current, error: failure });
    };
    const deadline = setTimeout(() => settle(undefined, unreachableError()), TIMEOUT_MS);
    fetchSnapshot(
      request.isByUser ? signedInApi : pollingApi,
      request.selection,
      controller.signal,
      last.current,
    ).then(
      (fresh) => settle(fresh),
      (failure: Error) => settle(undefined, failure),
    );
    return end;
  }, [request, message]);

  // The next step waits for this one's response, so that requests never pile up on a slow server.
  const isLoading = completed !== request;
  useEffect(() => {
    if (isLoading) return undefined;
    const next = snapshot && !error && isCycling ? nextSelection(snapshot) : request.selection;
    const timer = setTimeout(
      () => setRequest(createRequest(next, false)),
      request.startedAt + CYCLE_MS - performance.now(),
    );
    return () => clearTimeout(timer);
  }, [request, isLoading, snapshot, error, isCycling]);

  const select = useCallback((selection: Selection) => setRequest(createRequest(selection, true)), []);
  const isUserWaiting = isLoading && request.isByUser;
  return {
    snapshot,
    error,
    selection: isUserWaiting || !snapshot ? request.selection : snapshot.selection,
    isLoading: isUserWaiting,
    select,
  };
}
