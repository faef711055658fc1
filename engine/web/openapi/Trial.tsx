import { Input } from 'antd';
import { type ReactNode, useCallback, useState } from 'react';
import { JSON_TYPE } from '../../schema/openapi.ts';
import { signedInApi } from '../api.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { useRequest } from '../useRequest.ts';

async function textAt(url: string, signal: AbortSignal): Promise<string> {
  const response = await signedInApi.response(url, { signal });
  const type = response.headers.get('content-type') ?? '';
  return type.startsWith(JSON_TYPE) ? JSON.stringify(await response.json(), null, 2) : type;
}

/** Makes a read as the signed-in user. Only the query can be typed, so that the token goes nowhere else. */
export function Trial({ path, query }: { path: string; query: string }): ReactNode {
  const [sent, send] = useState<{ query: string }>();
  const ask = useCallback((signal: AbortSignal) => textAt(`${path}?${sent?.query}`, signal), [path, sent]);
  const { data, error, loading } = useRequest(sent && ask);
  return (
    <>
      <Input.Search
        aria-label={t('参数')}
        addonBefore={`${path}?`}
        defaultValue={query}
        enterButton={t('发送')}
        loading={loading}
        onSearch={(typed) => send({ query: typed })}
      />
      <ErrorAlert error={error} />
      {data && <pre tabIndex={0}>{data}</pre>}
    </>
  );
}
