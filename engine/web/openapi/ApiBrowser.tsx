import { DownloadOutlined } from '@ant-design/icons';
import { Button, Spin } from 'antd';
import { type ReactNode, useEffect, useRef } from 'react';
import { JSON_TYPE, type OpenApi } from '../../schema/openapi.ts';
import { OPENAPI } from '../../schema/protocol.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { saveFile } from '../save-file.ts';
import { TopBar } from '../shell/TopBar.tsx';
import { UserMenu } from '../shell/UserMenu.tsx';
import { useGet } from '../useRequest.ts';
import { renderSwaggerUi } from './swagger-ui.ts';
import './openapi.css';

function ApiDocument({ spec }: { spec: OpenApi }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => renderSwaggerUi(container.current as HTMLElement, spec), [spec]);
  const save = (): void =>
    saveFile(new Blob([JSON.stringify(spec, null, 2)], { type: JSON_TYPE }), 'openapi.json');
  return (
    <div className="api-browser">
      <Button icon={<DownloadOutlined aria-hidden />} onClick={save}>
        openapi.json
      </Button>
      <div ref={container} />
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
