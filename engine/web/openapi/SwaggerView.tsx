import { type ReactNode, useEffect, useRef } from 'react';
import SwaggerUI, { type SwaggerSystem } from 'swagger-ui-dist/swagger-ui-es-bundle.js';
import type { OpenApi } from '../../schema/openapi.ts';
import { ROWS_CHANGED, signedInApi } from '../api.ts';
import 'swagger-ui-dist/swagger-ui.css';

interface SwaggerRequest {
  url: string;
  headers: Record<string, string>;
}

/** Sends the user's token, and only to this server. A token entered under Authorize is used instead. */
function addUserHeaders(request: SwaggerRequest): SwaggerRequest {
  if (new URL(request.url, location.href).origin !== location.origin) return request;
  const entered = Object.entries(request.headers).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  return { ...request, headers: { ...signedInApi.buildHeaders(), ...Object.fromEntries(entered) } };
}

/** The call may have been a write, so what was prefetched before it is dropped. */
function notifyChange<T>(response: T): T {
  window.dispatchEvent(new Event(ROWS_CHANGED));
  return response;
}

const OPTIONS = {
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  requestInterceptor: addUserHeaders,
  responseInterceptor: notifyChange,
  // The curl command is made to be copied and shared, so it must not contain the session's token.
  showMutatedRequest: false,
};

export function SwaggerView({ spec }: { spec: OpenApi }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const swagger = useRef<SwaggerSystem>();
  useEffect(() => {
    if (swagger.current) swagger.current.specActions.updateSpec(JSON.stringify(spec));
    else swagger.current = SwaggerUI({ ...OPTIONS, domNode: container.current, spec });
  }, [spec]);
  return <div ref={container} />;
}
