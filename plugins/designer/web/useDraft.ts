/** A draft's behaviour. Its text is the one truth: the forms read it and write it. */
import { attempt } from 'lodash-es';
import { useCallback, useEffect, useMemo, useState } from 'react';
import {
  type ApiError,
  applyPatch,
  type AvailableAction,
  depthOf,
  type Design,
  DESIGNER,
  DRAFT_LIMITS,
  type DraftPreview,
  type DraftProblem,
  isObject,
  type JsonObject,
  jsonText,
  type PageLocation,
  patchBetween,
  type RequestState,
  useApi,
  useRequest,
} from 'qiping/web';
import type { Work } from './work.ts';

export interface Draft {
  text: string;
  setText: (text: string) => void;
  /** Absent while the text is no JSON object. */
  page?: JsonObject;
  setPage: (page: JsonObject) => void;
  faults: DraftProblem[];
  offers: AvailableAction[];
  /** The last text that could be shown, and its view. */
  shown?: Required<Pick<DraftPreview, 'view'>> & { text: string };
  /** The server has accepted this very text. */
  isSound: boolean;
  isTrying: boolean;
  error?: ApiError;
  /** The version that the draft began with. */
  basis: string;
  /** Makes the same changes to the version that somebody has published since. */
  catchUp: () => void;
}

const PAUSE_MS = 200;

function useSettled(text: string): string {
  const [settled, settle] = useState(text);
  useEffect(() => {
    const timer = setTimeout(settle, PAUSE_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

function useTrial(
  { divisionCode, page }: PageLocation,
  text: string,
  basis: string,
): RequestState<DraftPreview & { text: string }> {
  const api = useApi();
  const settled = useSettled(text);
  const ask = useCallback(
    async (signal: AbortSignal) => {
      const data = { divisionCode, page, basis, text: settled };
      return {
        ...(await api.call<DraftPreview>(`${DESIGNER}/trial`, { method: 'POST', data, signal })),
        text: settled,
      };
    },
    [api, divisionCode, page, basis, settled],
  );
  return useRequest(ask);
}

export function useDraft(design: Design, work: Work, setWork: (work: Work) => void): Draft {
  const opened = useMemo(() => jsonText(design.draft), [design]);
  const { text, basis, current } = work.unsaved ?? { ...design, text: opened };
  const page = useMemo(() => {
    const json = depthOf(text) <= DRAFT_LIMITS.depth && attempt((): unknown => JSON.parse(text));
    return isObject(json) && !(json instanceof Error) ? json : undefined;
  }, [text]);
  const { data: trial, error, loading } = useTrial(design, text, design.basis);

  const [last, setLast] = useState<Pick<Draft, 'shown' | 'offers'> & { trial?: DraftPreview }>({
    offers: [],
  });
  if (trial && trial !== last.trial)
    setLast({
      trial,
      offers: trial.offers ?? last.offers,
      shown: trial.view ? { view: trial.view, text: trial.text } : last.shown,
    });

  const setText = (next: string): void => setWork({ ...work, unsaved: { text: next, basis, current } });
  const isTrying = loading || (!error && trial?.text !== text);
  return {
    text,
    setText,
    page,
    setPage: (next) => setText(jsonText(next)),
    faults: trial?.faults ?? [],
    offers: last.offers,
    shown: last.shown,
    isSound: !isTrying && trial?.view !== undefined,
    isTrying,
    error,
    basis,
    catchUp() {
      const merged = page && applyPatch(design.current, patchBetween(current ?? {}, page));
      setWork({
        ...work,
        unsaved: { text: jsonText(merged) || text, basis: design.basis, current: design.current },
      });
    },
  };
}
