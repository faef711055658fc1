import SwaggerUI from 'swagger-ui-dist/swagger-ui-es-bundle.js';
import type { OpenApi } from '../../schema/openapi.ts';
import { ROWS_CHANGED, signedInApi } from '../api.ts';
import 'swagger-ui-dist/swagger-ui.css';

interface SwaggerRequest {
  url: string;
  headers: Record<string, string>;
}

/** The parts of the Immutable.js collections that Swagger UI passes to a filter. */
interface Collection<T> {
  size: number;
  map(change: (item: T, key: string) => T): Collection<T>;
  filter(test: (item: T) => boolean): Collection<T>;
}

interface Operation {
  getIn(path: string[]): string | undefined;
}

interface Tag {
  get(key: 'operations'): Collection<Operation>;
  set(key: 'operations', operations: Collection<Operation>): Tag;
}

/** Swagger UI searches only the names of tags. This finds the words in an operation's method, path and summary too. */
function filterOperations(tags: Collection<Tag>, search: string): Collection<Tag> {
  const words = search.toLowerCase().split(/\s+/);
  const matches = (operation: Operation, tagName: string): boolean => {
    const texts = [['method'], ['path'], ['operation', 'summary']].map((path) => operation.getIn(path));
    const text = [tagName, ...texts].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return tags
    .map((tag, name) =>
      tag.set(
        'operations',
        tag.get('operations').filter((operation) => matches(operation, name)),
      ),
    )
    .filter((tag) => tag.get('operations').size > 0);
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

export function renderSwaggerUi(domNode: HTMLElement, spec: OpenApi): void {
  SwaggerUI({
    domNode,
    spec,
    plugins: [{ fn: { opsFilter: filterOperations } }],
    filter: true,
    deepLinking: true,
    docExpansion: 'none',
    defaultModelsExpandDepth: -1,
    requestInterceptor: addUserHeaders,
    responseInterceptor: notifyChange,
    // The curl command is made to be copied and shared, so it must not contain the session's token.
    showMutatedRequest: false,
  });
}
