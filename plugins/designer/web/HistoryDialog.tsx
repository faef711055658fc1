import { Button, Menu, Popconfirm, Spin } from 'antd';
import { type ReactNode, useState } from 'react';
import {
  DESIGNER,
  Dialog,
  displayValue,
  ErrorAlert,
  t,
  useGet,
  type Version,
  type VersionChange,
  withParams,
} from 'qiping/web';
import { Diff } from './Diff.tsx';
import { type CommitProps, useCommit } from './useCommit.ts';

function VersionLabel({ number, deed, userName, time, note }: Version): ReactNode {
  return (
    <>
      <b>{t('第 {number} 版', { number })}</b> {deed} {note}
      <small>
        {displayValue(time, { type: 'instant' })} {userName}
      </small>
    </>
  );
}

export function HistoryDialog({ isChanged, ...props }: CommitProps & { isChanged: boolean }): ReactNode {
  const { divisionCode, page, history } = props.design;
  const latest = history[0]?.number ?? 0;
  const [number, pick] = useState(latest);
  const { commit, isBusy, error } = useCommit('rollback', props);
  const change = useGet<VersionChange>(
    number > 0 ? withParams(`${DESIGNER}/change`, { divisionCode, page, number }) : undefined,
  );
  const footer = (
    <Popconfirm
      title={t('回滚后立即生效')}
      description={isChanged && t('未发布的修改会被放弃')}
      onConfirm={() => commit({ number })}
    >
      <Button type="primary" disabled={number === latest} loading={isBusy}>
        {t('回滚到此版本')}
      </Button>
    </Popconfirm>
  );
  return (
    <Dialog title={t('历史版本')} width={1100} footer={footer} onCancel={props.onClose}>
      <ErrorAlert error={error ?? change.error} />
      <div className="design-history">
        <Menu
          selectedKeys={[String(number)]}
          items={[
            ...history.map((version) => ({ key: version.number, label: <VersionLabel {...version} /> })),
            { key: 0, label: <b>{t('原始版本')}</b> },
          ]}
          onSelect={({ key }) => pick(Number(key))}
        />
        {number === 0 ? (
          <p className="muted">{t('这里不作修改，页面恢复原样。在这里新建的页面会被撤下')}</p>
        ) : (
          <Spin spinning={change.loading} delay={200}>
            {change.data && <Diff {...change.data} />}
          </Spin>
        )}
      </div>
    </Dialog>
  );
}
