import { DownloadOutlined } from '@ant-design/icons';
import { App, Button } from 'antd';
import { lazy, type ReactNode, useState } from 'react';
import { tooManyToExport, workbookNameOf } from '../../schema/view/export-sheet.ts';
import { BACKGROUND } from '../../schema/protocol.ts';
import type { JobView } from '../../schema/view/job-view.ts';
import type { PageView } from '../../schema/view/views.ts';
import { withParams } from '../../schema/url.ts';
import { useApi } from '../api.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { t } from '../language.ts';
import { saveFile } from '../save-file.ts';
import { useAsyncAction } from '../useAsyncAction.ts';
import type { ListState } from './useList.ts';

const ExportDialog = lazy(() => import('../jobs/ExportDialog.tsx'));

/** Above this many rows the user is told that it will take a while, and the server does it as a job. */
const LARGE_EXPORT_ROWS = { server: 50_000, client: 10_000 };

export function ExportButton({
  page,
  list,
  mode,
  limit,
}: { page: PageView; list: ListState } & NonNullable<PageView['export']>): ReactNode {
  const api = useApi();
  const { message, modal } = App.useApp();
  const count = list.rows.data?.totalCount ?? 0;
  const [job, setJob] = useState<JobView>();
  const url = withParams(list.url, { isExport: true, SavedView: list.query.view });
  const isJob = mode === 'server' && page.hasSource && count > LARGE_EXPORT_ROWS.server;

  const fetchWorkbook = async (): Promise<Blob> =>
    mode === 'server'
      ? api.blob(url)
      : (await import('./client-export.ts')).buildWorkbook(api, page, list.url);

  const [run, isBusy] = useAsyncAction(async () => {
    const closeNotice = message.loading(t('正在导出，请稍候'), 0);
    try {
      if (isJob) setJob(await api.write<JobView>(withParams(url, { [BACKGROUND]: true })));
      else saveFile(await fetchWorkbook(), workbookNameOf(page.title, new Date()));
    } catch (error) {
      void message.error(t('导出错误：{cause}', { cause: (error as Error).message }));
    } finally {
      closeNotice();
    }
  });

  const confirmExport = (): void => {
    if (count === 0) return void message.info(t('暂无数据'));
    if (count > limit) return void message.error(t(tooManyToExport(count, limit)));
    const threshold = LARGE_EXPORT_ROWS[mode];
    const title =
      count > threshold
        ? t('数据超过 {threshold} 条，导出时间较长，确认导出？', { threshold })
        : t('确认导出全部数据？');
    modal.confirm({ title, content: t('共 {total} 条', { total: count }), onOk: () => run() });
  };

  return (
    <>
      <Button
        icon={<DownloadOutlined aria-hidden />}
        loading={isBusy}
        disabled={list.rows.loading}
        onClick={confirmExport}
      >
        {t('导出')}
      </Button>
      {job && (
        <LazyBoundary>
          <ExportDialog asked={job} onClose={() => setJob(undefined)} />
        </LazyBoundary>
      )}
    </>
  );
}
