/** A draft's state. Its text is the source of truth, which the forms read and write. */
import { attempt } from 'lodash-es';
import { useCallback, useMemo, useState } from 'react';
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
  useDebounced,
  useRequest,
} from 'qiping/web';
import type { EditorState } from './editor-state.ts';

export interface Draft {
  text: string;
  setText: (text: string) => void;
  /** Undefined while the text is not a JSON object. */
  page?: JsonObject;
  setPage: (page: JsonObject) => void;
  problems: DraftProblem[];
  offers: AvailableAction[];
  /** The last text that could be shown, and its view. */
  lastValid?: Required<Pick<DraftPreview, 'view'>> & { text: string };
  /** Whether the server has accepted the current text. */
  isValid: boolean;
  isChecking: boolean;
  error?: ApiError;
  /** The version that the draft began with. */
  basis: string;
  /** Applies the draft's changes to the version that someone else has published in the meantime. */
  mergeLatest: () => void;
}

const DEBOUNCE_MS = 200;

function useDraftPreview(
  { divisionCode, page }: PageLocation,
  text: string,
  basis: string,
): RequestState<DraftPreview & { text: string }> {
  const api = useApi();
  const debounced = useDebounced(text, DEBOUNCE_MS);
  const load = useCallback(
    async (signal: AbortSignal) => {
      const data = { divisionCode, page, basis, text: debounced };
      return {
        ...(await api.call<DraftPreview>(`${DESIGNER}/trial`, { method: 'POST', data, signal })),
        text: debounced,
      };
    },
    [api, divisionCode, page, basis, debounced],
  );
  return useRequest(load);
}

export function useDraft(
  design: Design,
  editorState: EditorState,
  setEditorState: (editorState: EditorState) => void,
): Draft {
  const opened = useMemo(() => jsonText(design.draft), [design]);
  const { text, basis, current } = editorState.unsaved ?? { ...design, text: opened };
  const page = useMemo(() => {
    const json = depthOf(text) <= DRAFT_LIMITS.depth && attempt((): unknown => JSON.parse(text));
    return isObject(json) && !(json instanceof Error) ? json : undefined;
  }, [text]);
  const { data: preview, error, loading } = useDraftPreview(design, text, design.basis);

  const [last, setLast] = useState<Pick<Draft, 'lastValid' | 'offers'> & { preview?: DraftPreview }>({
    offers: [],
  });
  if (preview && preview !== last.preview)
    setLast({
      preview,
      offers: preview.offers ?? last.offers,
      lastValid: preview.view ? { view: preview.view, text: preview.text } : last.lastValid,
    });

  const setText = (next: string): void =>
    setEditorState({ ...editorState, unsaved: { text: next, basis, current } });
  const isChecking = loading || (!error && preview?.text !== text);
  return {
    text,
    setText,
    page,
    setPage: (next) => setText(jsonText(next)),
    problems: preview?.faults ?? [],
    offers: last.offers,
    lastValid: last.lastValid,
    isValid: !isChecking && preview?.view !== undefined,
    isChecking,
    error,
    basis,
    mergeLatest() {
      const merged = page && applyPatch(design.current, patchBetween(current ?? {}, page));
      setEditorState({
        ...editorState,
        unsaved: { text: jsonText(merged) || text, basis: design.basis, current: design.current },
      });
    },
  };
}
