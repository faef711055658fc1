import { Alert, App, Button, Form, Input, Table } from 'antd';
import { type ReactNode, useState } from 'react';
import { Navigate } from 'react-router-dom';
import {
  ErrorAlert,
  MANAGER,
  type Row,
  t,
  useAppState,
  useAsyncAction,
  useGet,
  withParams,
} from 'qiping/web';
import { AUTH, type UserSearchReply } from '../protocol.ts';
import { impersonate } from './auth-provider.ts';
import { AccountLayout } from './AccountLayout.tsx';

interface Search {
  LoginCode?: string;
  UserName?: string;
}

export default function SuperuserLogin(): ReactNode {
  const { session, homePath, loginPath } = useAppState();
  const { message } = App.useApp();
  const [search, setSearch] = useState<Search>();
  const { data, error, loading, reload } = useGet<UserSearchReply>(
    search && withParams(`${AUTH}/SuperAdminSelectUser`, { ...search }),
  );
  const [signInAs] = useAsyncAction(({ loginCode }: Row) =>
    impersonate(String(loginCode)).then(
      // The login page redirects a signed-in user to their landing page.
      () => location.assign(loginPath),
      (failure: Error) => void message.error(failure.message),
    ),
  );
  if (!session?.isManager) return <Navigate replace to={homePath} />;

  const submitSearch = ({ LoginCode = '', UserName = '' }: Search): void => {
    if (!LoginCode.trim() && !UserName.trim()) return void message.warning(t('请输入账号或用户名'));
    setSearch({ LoginCode: LoginCode.trim(), UserName: UserName.trim() });
    reload();
  };
  const columns = [
    { title: t('显示名称'), dataIndex: 'userName' },
    { title: t('类型'), dataIndex: 'roleName' },
    { title: t('账号'), dataIndex: 'loginCode' },
    { title: t('所属单位'), dataIndex: 'unitName' },
    {
      title: t('操作'),
      render: (row: Row) => (
        <Button type="link" size="small" disabled={row.kind === MANAGER} onClick={() => signInAs(row)}>
          {t('进入系统')}
        </Button>
      ),
    },
  ];
  return (
    <AccountLayout title={t('以其他用户的身份进入')}>
      <p className="muted">{t('进入后的每个操作，都会同时记在该用户和您的名下。')}</p>
      <Form name="users" layout="inline" onFinish={submitSearch}>
        <Form.Item name="LoginCode" label={t('账号')}>
          <Input allowClear autoFocus />
        </Form.Item>
        <Form.Item name="UserName" label={t('显示名称')}>
          <Input allowClear />
        </Form.Item>
        <Button type="primary" htmlType="submit">
          {t('查询')}
        </Button>
      </Form>
      <ErrorAlert error={error} retry={reload} />
      {data?.messeage && (
        <Alert className="notice" type={data.result ? 'info' : 'error'} showIcon message={data.messeage} />
      )}
      <Table<Row>
        rowKey="id"
        size="small"
        pagination={false}
        loading={loading}
        columns={columns}
        dataSource={data?.list}
        locale={{ emptyText: search ? t('没有符合条件的记录，请调整查询条件') : t('请输入账号或用户名') }}
      />
    </AccountLayout>
  );
}
