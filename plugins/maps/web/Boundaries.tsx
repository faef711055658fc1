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
import { loadMapData } from './map-data.ts';
import { RegionMap } from './RegionMap.tsx';
import './boundaries.css';

const PREVIEW_STYLE = { color: '#dbe9fb' };

function Upload({ code, onStored }: { code: string; onStored: () => void }): ReactNode {
  const api = useApi();
  const fileInput = useRef<HTMLInputElement>(null);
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
        ref={fileInput}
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
        onClick={() => fileInput.current?.click()}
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

/** The map as the cockpit will show it. It is reloaded with the rows, for example after an edit. */
function Preview({ code, rows: { data: rows } }: { code: string; rows: ListState['rows'] }): ReactNode {
  const api = useApi();
  const load = useCallback(
    async (signal: AbortSignal) => rows && loadMapData(api, mapAreaOf(code), signal),
    [api, code, rows],
  );
  const { data: mapData, error, reload } = useRequest(load);
  if (!mapData) return <ErrorAlert error={error} retry={reload} />;
  const regionStyles = Object.fromEntries(
    mapData.setting.divisions.map((division) => [division.code, PREVIEW_STYLE]),
  );
  return <RegionMap mapData={mapData} theme="light" regionStyles={regionStyles} />;
}

export default function Boundaries({ page }: { page: PageView }): ReactNode {
  const renderAbove = ({ query, rows }: ListState): ReactNode => {
    const code = query.filters.DivisionCode?.[0];
    if (!code) return <Alert className="notice" showIcon message={t('请选择地区，以查看或上传它的地图')} />;
    return (
      <section key={code} className="panel boundaries">
        {some(page.rowActions, { name: 'edit' }) && <Upload code={code} onStored={rows.reload} />}
        <Preview code={code} rows={rows} />
      </section>
    );
  };
  return <ListPage page={page} renderAbove={renderAbove} />;
}
