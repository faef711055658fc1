import { UploadOutlined } from '@ant-design/icons';
import { Alert, Button } from 'antd';
import { some } from 'lodash-es';
import { type ReactNode, useCallback, useRef, useState } from 'react';
import {
  ErrorAlert,
  ListPage,
  type ListState,
  type PageView,
  t,
  useApi,
  useAsyncAction,
  useRequest,
  withParams,
} from 'qiping/web';
import { BOUNDARIES_UPLOAD, BOUNDARY_LIMITS, mapAreaOf, type UploadReply } from '../protocol.ts';
import { loadAtlas } from './atlas.ts';
import { RegionMap } from './RegionMap.tsx';
import './boundaries.css';

const PREVIEW_MARK = { color: '#dbe9fb' };

function Upload({ code, onStored }: { code: string; onStored: () => void }): ReactNode {
  const api = useApi();
  const picker = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<{ reply?: UploadReply; error?: Error }>({});
  const [upload, isBusy] = useAsyncAction(async (file: File) => {
    const data = new FormData();
    data.set('file', file);
    setOutcome({});
    try {
      const url = withParams(BOUNDARIES_UPLOAD, { DivisionCode: code });
      setOutcome({ reply: await api.call<UploadReply>(url, { method: 'POST', data }) });
      onStored();
    } catch (error) {
      setOutcome({
        error: new Error(t('{title}：{message}', { title: file.name, message: (error as Error).message })),
      });
    }
  });
  const { reply, error } = outcome;
  return (
    <div>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".json,.geojson"
        value=""
        onChange={({ target }) => target.files?.[0] && upload(target.files[0])}
      />
      <Button
        type="primary"
        icon={<UploadOutlined aria-hidden />}
        loading={isBusy}
        onClick={() => picker.current?.click()}
      >
        {t('上传边界文件')}
      </Button>
      <p className="muted">
        {t(
          'GeoJSON 文件，每个下级区划一个要素，带有 adcode 或名称，坐标为经纬度；不超过 {megabytes} MB、{points} 个点。',
          BOUNDARY_LIMITS,
        )}
      </p>
      <ErrorAlert error={error} />
      {reply && (
        <Alert
          className="notice"
          type="success"
          showIcon
          message={t('已保存 {count} 个区划的边界', { count: reply.shapeCount })}
        />
      )}
      {reply?.warnings.map((warning) => (
        <Alert key={warning} className="notice" type="warning" showIcon message={warning} />
      ))}
    </div>
  );
}

/** The map as the wall will show it. It is read again whenever the rows are, as after an edit. */
function Preview({ code, rows: { data: rows } }: { code: string; rows: ListState['rows'] }): ReactNode {
  const api = useApi();
  const ask = useCallback(
    async (signal: AbortSignal) => rows && loadAtlas(api, mapAreaOf(code), signal),
    [api, code, rows],
  );
  const { data: atlas, error, reload } = useRequest(ask);
  if (!atlas) return <ErrorAlert error={error} retry={reload} />;
  const marks = Object.fromEntries(atlas.setting.divisions.map((division) => [division.code, PREVIEW_MARK]));
  return <RegionMap atlas={atlas} tone="light" marks={marks} />;
}

export default function Boundaries({ page }: { page: PageView }): ReactNode {
  const above = ({ query, rows }: ListState): ReactNode => {
    const code = query.filters.DivisionCode?.[0];
    if (!code) return <Alert className="notice" showIcon message={t('请选择地区，以查看或上传它的地图')} />;
    return (
      <section key={code} className="panel boundaries">
        {some(page.rowActions, { name: 'edit' }) && <Upload code={code} onStored={rows.reload} />}
        <Preview code={code} rows={rows} />
      </section>
    );
  };
  return <ListPage page={page} renderAbove={above} />;
}
