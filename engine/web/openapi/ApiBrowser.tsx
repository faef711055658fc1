import { DownloadOutlined } from '@ant-design/icons';
import { Button, Input, Select, Spin } from 'antd';
import { type ReactNode, useMemo } from 'react';
import { useSearchParams } from 'react-router-dom';
import { JSON_TYPE, type OpenApi } from '../../schema/openapi.ts';
import { OPENAPI } from '../../schema/protocol.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { saveFile } from '../save-file.ts';
import { TopBar } from '../shell/TopBar.tsx';
import { UserMenu } from '../shell/UserMenu.tsx';
import { useGet } from '../useRequest.ts';
import { selectOperations } from './select-operations.ts';
import { SwaggerView } from './SwaggerView.tsx';
import './openapi.css';

function ApiDocument({ spec }: { spec: OpenApi }): ReactNode {
  const [searchParams, setSearchParams] = useSearchParams();
  const tag = searchParams.get('tag') ?? spec.tags[0]?.name;
  const search = searchParams.get('operation') ?? '';
  const { document, omittedCount } = useMemo(
    () => selectOperations(spec, { tag, search }),
    [spec, tag, search],
  );
  const save = (): void =>
    saveFile(new Blob([JSON.stringify(spec, null, 2)], { type: JSON_TYPE }), 'openapi.json');
  return (
    <div className="api-browser">
      <div className="api-toolbar">
        <Select
          aria-label={t('分组')}
          placeholder={t('分组')}
          options={spec.tags.map(({ name }) => ({ value: name }))}
          value={search ? undefined : tag}
          onChange={(name: string) => setSearchParams({ tag: name })}
        />
        <Input.Search
          key={search}
          allowClear
          aria-label={t('搜索地址或页面')}
          placeholder={t('搜索地址或页面')}
          defaultValue={search}
          onSearch={(words) => setSearchParams(words.trim() ? { operation: words } : {})}
        />
        {omittedCount > 0 && (
          <span className="muted">{t('另有 {count} 条未列出', { count: omittedCount })}</span>
        )}
        <Button icon={<DownloadOutlined aria-hidden />} onClick={save}>
          openapi.json
        </Button>
      </div>
      <SwaggerView spec={document} />
    </div>
  );
}

/** Shows the caller's own OpenAPI document in Swagger UI. */
export default function ApiBrowser(): ReactNode {
  const { data: spec, error, loading, reload } = useGet<OpenApi>(OPENAPI);
  return (
    <>
      <TopBar end={<UserMenu />} />
      <ErrorAlert error={error} retry={reload} />
      {loading && <Spin className="waiting" />}
      {spec && <ApiDocument spec={spec} />}
    </>
  );
}
