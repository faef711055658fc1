import { Button, Spin } from 'antd';
import { omit } from 'lodash-es';
import { lazy, type ReactNode, useCallback, useEffect, useState } from 'react';
import { useSearchParams } from 'react-router-dom';
import {
  type Design,
  DESIGNER,
  ErrorAlert,
  LazyBoundary,
  type PageView,
  t,
  useGet,
  withParams,
} from 'qiping/web';
import { StartScreen } from './StartScreen.tsx';
import { storedEditorState, type EditorState } from './editor-state.ts';
import './designer.css';

const DesignScreen = lazy(() => import('./DesignScreen.tsx'));

function DesignLoader({
  editorState,
  setEditorState,
}: {
  editorState: EditorState;
  setEditorState: (editorState?: EditorState) => void;
}): ReactNode {
  const { data, error, loading, reload } = useGet<Design>(
    withParams(`${DESIGNER}/design`, omit(editorState, 'unsaved')),
  );
  const waiting = <Spin className="waiting" delay={200} />;
  if (error)
    return (
      <>
        <ErrorAlert error={error} retry={reload} />
        <Button onClick={() => setEditorState(undefined)}>{t('返回')}</Button>
      </>
    );
  return (
    <LazyBoundary fallback={waiting}>
      {data ? (
        <Spin spinning={loading}>
          <DesignScreen
            design={data}
            reload={reload}
            editorState={editorState}
            setEditorState={setEditorState}
          />
        </Spin>
      ) : (
        waiting
      )}
    </LazyBoundary>
  );
}

export default function Designer({ page }: { page: PageView }): ReactNode {
  const [editorState, setEditorState] = useState(storedEditorState.get);
  const [, setSearchParams] = useSearchParams();
  useEffect(() => storedEditorState.set(editorState), [editorState]);
  // Clear the query string, which the history list and the preview would otherwise share.
  const switchTo = useCallback(
    (next?: EditorState): void => {
      setSearchParams({}, { replace: true });
      setEditorState(next);
    },
    [setSearchParams],
  );
  if (!editorState) return <StartScreen page={page} open={switchTo} />;
  return (
    <DesignLoader
      editorState={editorState}
      setEditorState={(next) => (next ? setEditorState(next) : switchTo())}
    />
  );
}
