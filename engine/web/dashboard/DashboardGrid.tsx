import { Button, Spin } from 'antd';
import type { CSSProperties, ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import type { DashboardView } from '../../schema/view/dashboard-view.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { type RequestState, useGet } from '../useRequest.ts';
import { PagePanel } from './PagePanel.tsx';
import './dashboard.css';

/** The layout is refreshed too, because a period that ends today changes at midnight. */
const LAYOUT_REFRESH_SECONDS = 300;

export function useDashboard(url: string): RequestState<DashboardView> {
  return useGet<DashboardView>(url, { pollSeconds: LAYOUT_REFRESH_SECONDS });
}

/** A dashboard's heading and panels. Its parent has the class `dashboard`. */
export function DashboardGrid({
  request: { data: dashboard, error, reload },
  description,
  renderWaiting,
}: {
  request: RequestState<DashboardView>;
  description?: string;
  renderWaiting: (title: string) => ReactNode;
}): ReactNode {
  const navigate = useNavigate();
  return (
    <>
      <ErrorAlert error={error} retry={reload} />
      {!dashboard && !error && <Spin className="waiting" delay={200} />}
      {dashboard && (
        <header>
          <h1>{dashboard.title}</h1>
          <span className="muted">{description}</span>
          {dashboard.links.map(({ title, to }) => (
            <Button key={to} onClick={() => void navigate(to)}>
              {title}
            </Button>
          ))}
        </header>
      )}
      {dashboard?.panels.length === 0 && (
        <p className="muted">{t('您没有此看板所用页面的权限，请联系管理员')}</p>
      )}
      {dashboard?.panels.map(({ name, title, width, source }) => (
        <section key={name} aria-label={title} style={{ '--width': width } as CSSProperties}>
          {source ? (
            <PagePanel title={title} source={source} refresh={dashboard.refresh} />
          ) : (
            renderWaiting(title)
          )}
        </section>
      ))}
    </>
  );
}
