import { DownloadOutlined } from '@ant-design/icons';
import { Button, Empty, Input, Menu, Spin } from 'antd';
import { find } from 'lodash-es';
import { type ReactNode, useMemo, useState } from 'react';
import { useSearchParams } from 'react-router-dom';
import { JSON_TYPE, type OpenApi } from '../../schema/openapi.ts';
import { OPENAPI } from '../../schema/protocol.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { saveFile } from '../save-file.ts';
import { TopBar } from '../shell/TopBar.tsx';
import { UserMenu } from '../shell/UserMenu.tsx';
import { useGet } from '../useRequest.ts';
import { Method, OperationView } from './OperationView.tsx';
import { type Entry, entriesOf, matches } from './reading.ts';
import './openapi.css';

/** So few matches are shown at once, without their headings having to be opened. */
const FEW = 60;

function Index({
  api,
  entries,
  open,
  onOpen,
}: {
  api: OpenApi;
  entries: Entry[];
  open?: Entry;
  onOpen: (id: string) => void;
}): ReactNode {
  const [search, setSearch] = useState('');
  const found = entries.filter((entry) => matches(entry, search));
  const groups = api.tags.flatMap(({ name }) => {
    const children = found
      .filter(({ tags }) => tags[0] === name)
      .map(({ operationId, method, path, summary }) => ({
        key: operationId,
        title: path,
        label: (
          <>
            <Method method={method} />
            {summary ?? path}
          </>
        ),
      }));
    const type = found.length <= FEW ? 'group' : 'submenu';
    return children.length > 0
      ? ({ type, key: name, label: `${name} (${children.length})`, children } as const)
      : [];
  });
  return (
    <nav>
      <Input
        allowClear
        aria-label={t('搜索地址或页面')}
        placeholder={t('搜索地址或页面')}
        onChange={({ target }) => setSearch(target.value)}
      />
      <Menu
        mode="inline"
        inlineIndent={12}
        items={groups}
        defaultOpenKeys={open?.tags.slice(0, 1)}
        selectedKeys={open ? [open.operationId] : []}
        onClick={({ key }) => onOpen(key)}
      />
      {found.length === 0 && <Empty image={Empty.PRESENTED_IMAGE_SIMPLE} />}
    </nav>
  );
}

function Introduction({ api, count }: { api: OpenApi; count: number }): ReactNode {
  const save = (): void =>
    saveFile(new Blob([JSON.stringify(api, null, 2)], { type: JSON_TYPE }), 'openapi.json');
  return (
    <article>
      <h1>{t('接口文档')}</h1>
      <p>{t('这里是按您的地区和权限生成的 {count} 个接口，请从左侧选择。', { count })}</p>
      <p>{api.info.description}</p>
      <Button icon={<DownloadOutlined aria-hidden />} onClick={save}>
        openapi.json
      </Button>
    </article>
  );
}

/** The caller's OpenAPI document. The open operation is in the address, so that it can be linked to. */
export default function ApiBrowser(): ReactNode {
  const { data: api, error, loading, reload } = useGet<OpenApi>(OPENAPI);
  const [address, setAddress] = useSearchParams();
  const entries = useMemo(() => (api ? entriesOf(api) : []), [api]);
  const open = find(entries, { operationId: address.get('operation') ?? '' });
  return (
    <>
      <TopBar end={<UserMenu />} />
      <ErrorAlert error={error} retry={reload} />
      {loading && <Spin className="waiting" />}
      {api && (
        <div className="api-browser">
          <Index api={api} entries={entries} open={open} onOpen={(operation) => setAddress({ operation })} />
          <main key={open?.operationId}>
            {open ? (
              <OperationView api={api} entry={open} />
            ) : (
              <Introduction api={api} count={entries.length} />
            )}
          </main>
        </div>
      )}
    </>
  );
}
