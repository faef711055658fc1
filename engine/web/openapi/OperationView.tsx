import { Tag } from 'antd';
import { map, omit, some } from 'lodash-es';
import type { ReactNode } from 'react';
import { type OpenApiResponse, JSON_TYPE, type OpenApi, type Parameter } from '../../schema/openapi.ts';
import { t } from '../language.ts';
import { Fields, Lines } from './Fields.tsx';
import { type Entry, lineOf, resolve } from './reading.ts';
import { Trial } from './Trial.tsx';

const COLORS: Record<string, string> = { GET: 'blue', POST: 'green', PUT: 'orange', DELETE: 'red' };

export function Method({ method }: Pick<Entry, 'method'>): ReactNode {
  return <Tag color={COLORS[method]}>{method}</Tag>;
}

function tokenOf(api: OpenApi, { security = api.security ?? [] }: Entry): string {
  const names = security.flatMap((way) => Object.keys(way));
  if (names.length === 0) return t('不需要凭证');
  const told = names.map((name) => api.components.securitySchemes[name]?.description).join();
  return names.length < security.length ? t('可以不带凭证') : `Authorization: Bearer · ${told}`;
}

export function OperationView({ api, entry }: { api: OpenApi; entry: Entry }): ReactNode {
  const { method, path, summary, description, requestBody, responses, security } = entry;
  const parameters = entry.parameters.map((each) => resolve<Parameter>(api, each));
  const lines = parameters.map(({ name, required = false, description: title, schema }) => ({
    ...lineOf(api, name, { ...schema, description: title }),
    isRequired: required,
  }));
  const { content } = resolve<OpenApiResponse>(api, responses[200] ?? { description: '' });
  // A 401 for a token that the call does not take would sign the user out.
  const canBeTried =
    method === 'GET' && content?.[JSON_TYPE] && !some(security, 'own') && !path.includes('{');
  return (
    <article>
      <h1>
        <Method method={method} />
        <code>{path}</code>
      </h1>
      <p>{summary}</p>
      <p className="muted">{tokenOf(api, entry)}</p>
      <p className="api-notes">{description?.replaceAll('`', '')}</p>
      {canBeTried && <Trial path={path} query={String(new URLSearchParams(entry['x-pages']?.[0]?.params))} />}
      {lines.length > 0 && <h2>{t('参数')}</h2>}
      {lines.length > 0 && <Lines lines={lines} />}
      {requestBody && <h2>{t('请求体')}</h2>}
      {requestBody && <Fields api={api} content={requestBody.content} />}
      <h2>{t('应答')}</h2>
      {content ? (
        <Fields api={api} content={content} />
      ) : (
        <p className="muted">{t('此接口由代码实现，没有说明参数和应答')}</p>
      )}
      <h2>
        {t('错误')} <code>{'{ code, Message }'}</code>
      </h2>
      {map(omit(responses, 200), (answer, status) => (
        <div key={status}>
          <code>{status}</code> {resolve<OpenApiResponse>(api, answer).description}
        </div>
      ))}
    </article>
  );
}
