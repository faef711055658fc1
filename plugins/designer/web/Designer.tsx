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
import { Start } from './Start.tsx';
import { keptWork, type Work } from './work.ts';
import './designer.css';

const Workbench = lazy(() => import('./Workbench.tsx'));

function Opened({ work, setWork }: { work: Work; setWork: (work?: Work) => void }): ReactNode {
  const { data, error, loading, reload } = useGet<Design>(
    withParams(`${DESIGNER}/design`, omit(work, 'unsaved')),
  );
  const waiting = <Spin className="waiting" delay={200} />;
  if (error)
    return (
      <>
        <ErrorAlert error={error} retry={reload} />
        <Button onClick={() => setWork(undefined)}>{t('返回')}</Button>
      </>
    );
  return (
    <LazyBoundary fallback={waiting}>
      {data ? (
        <Spin spinning={loading}>
          <Workbench design={data} reload={reload} work={work} setWork={setWork} />
        </Spin>
      ) : (
        waiting
      )}
    </LazyBoundary>
  );
}

export default function Designer({ page }: { page: PageView }): ReactNode {
  const [work, setWork] = useState(keptWork.get);
  const [, setAddress] = useSearchParams();
  useEffect(() => keptWork.set(work), [work]);
  // The history's list and a preview must not get each other's query.
  const turnTo = useCallback(
    (next?: Work): void => {
      setAddress({}, { replace: true });
      setWork(next);
    },
    [setAddress],
  );
  if (!work) return <Start page={page} open={turnTo} />;
  return <Opened work={work} setWork={(next) => (next ? setWork(next) : turnTo())} />;
}
