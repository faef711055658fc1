import { Empty, Spin } from 'antd';
import { memo, type ReactNode, useMemo } from 'react';
import {
  Api,
  ApiContext,
  ApiError,
  LazyBoundary,
  ListPage,
  type PageLocation,
  PREVIEW_ROWS,
  ReportPage,
  t,
  type CallOptions,
} from 'qiping/web';
import type { Draft } from './useDraft.ts';

/** Sends the draft with each read of its rows, so that any server process can answer. Nothing is written through it. */
class PreviewApi extends Api {
  constructor(private readonly draft: PageLocation & { text: string }) {
    super(true);
  }

  override response(url: string, options: CallOptions = {}): Promise<Response> {
    if (url.startsWith(PREVIEW_ROWS))
      return super.response(url, { ...options, method: 'POST', data: this.draft });
    if ((options.method ?? 'GET') === 'GET' && !/^\/api\/(forms|import)\//.test(url))
      return super.response(url, options);
    return Promise.reject(
      new ApiError(403, { code: 'forbidden', Message: t('预览只能查看，发布后才能使用此功能') }),
    );
  }
}

/** The page as its users will get it, drawn by the same components. */
export const Preview = memo(function Preview({
  divisionCode,
  page,
  lastValid,
  isChecking,
}: PageLocation & Pick<Draft, 'lastValid' | 'isChecking'>): ReactNode {
  const text = lastValid?.text ?? '';
  const api = useMemo(() => new PreviewApi({ divisionCode, page, text }), [divisionCode, page, text]);
  const waiting = <Spin className="waiting" delay={200} />;
  if (!lastValid) return isChecking ? waiting : <Empty description={t('改正左边的错误后，这里会显示页面')} />;
  const Screen = lastValid.view.report ? ReportPage : ListPage;
  return (
    <ApiContext.Provider value={api}>
      <LazyBoundary fallback={waiting}>
        <Screen page={lastValid.view} />
      </LazyBoundary>
    </ApiContext.Provider>
  );
});
