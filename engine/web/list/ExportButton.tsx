import { DownloadOutlined } from '@ant-design/icons';
import { App, Button } from 'antd';
import type { ReactNode } from 'react';
import { tooManyToExport, workbookNameOf } from '../../schema/export-sheet.ts';
import type { PageView } from '../../schema/view/views.ts';
import { withParams } from '../../schema/url.ts';
import { useApi } from '../api.ts';
import { t } from '../language.ts';
import { saveFile } from '../save-file.ts';
import { useOnceAtATime } from '../useOnceAtATime.ts';
import type { List } from './useList.ts';

/** Above this many rows the user is told that it will take a while. */
const LONG_EXPORT = { server: 50_000, client: 10_000 };

export function ExportButton({
  page,
  list,
  mode,
  limit,
}: { page: PageView; list: List } & NonNullable<PageView['export']>): ReactNode {
  const api = useApi();
  const { message, modal } = App.useApp();
  const count = list.rows.data?.totalCount ?? 0;

  const workbook = async (): Promise<Blob> =>
    mode === 'server'
      ? api.blob(withParams(list.url, { isExport: true, SavedView: list.query.view }))
      : (await import('./client-export.ts')).buildWorkbook(api, page, list.url);

  const [run, isBusy] = useOnceAtATime(async () => {
    const closeNotice = message.loading(t('正在导出，请稍候'), 0);
    try {
      saveFile(await workbook(), workbookNameOf(page.title, new Date()));
    } catch (error) {
      void message.error(t('导出错误：{cause}', { cause: (error as Error).message }));
    } finally {
      closeNotice();
    }
  });

  const ask = (): void => {
    if (count === 0) return void message.info(t('暂无数据'));
    if (count > limit) return void message.error(t(tooManyToExport(count, limit)));
    const threshold = LONG_EXPORT[mode];
    const title =
      count > threshold
        ? t('数据超过 {threshold} 条，导出时间较长，确认导出？', { threshold })
        : t('确认导出全部数据？');
    modal.confirm({ title, content: t('共 {total} 条', { total: count }), onOk: () => run() });
  };

  return (
    <Button
      icon={<DownloadOutlined aria-hidden />}
      loading={isBusy}
      disabled={list.rows.loading}
      onClick={ask}
    >
      {t('导出')}
    </Button>
  );
}
