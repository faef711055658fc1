import { Result, Spin } from 'antd';
import { type ReactNode, useState } from 'react';
import type { PageView } from '../../schema/view/views.ts';
import { RECONFIGURED } from '../api.ts';
import { useTitle } from '../app/useTitle.ts';
import { Failure } from '../Failure.tsx';
import { t } from '../language.ts';
import { ListPage } from '../list/ListPage.tsx';
import { useGet } from '../useAnswer.ts';
import { useWindowEvent } from '../useWindowEvent.ts';

/** Pages are not in the bundle: the server resolves one for its caller when it is opened. */
export function SchemaPage({ id }: { id: string }): ReactNode {
  const { data, error, reload } = useGet<PageView>(`/api/pages/${id}`);
  // A reload that merely fails must not take away the page, and with it an open form.
  const [page, setPage] = useState(data);
  if (data && data !== page) setPage(data);
  useTitle(page?.title);
  useWindowEvent(RECONFIGURED, reload);
  if (error?.reply.code === 'switchedOff') return <Result status="warning" title={error.message} />;
  if (error?.status === 403) return <Result status="warning" title={t('对不起，您没有权限访问该菜单')} />;
  if (error?.status === 404) return <Result status="warning" title={t('没有这个页面，请从菜单中选择')} />;
  if (error && !page) return <Failure error={error} retry={reload} />;
  return page ? <ListPage page={page} /> : <Spin className="waiting" delay={200} />;
}
