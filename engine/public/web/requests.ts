/**
 * Calls to the server, made as the signed-in user.
 *
 * @example
 * const { data, error, reload } = useGet<{ total: number }>('/api/plugins/due/total');
 */
export { useGet, useRequest, type RequestState } from '../../web/useRequest.ts';
export { useSend, type Send } from '../../web/useSend.ts';
export { useAsyncAction } from '../../web/useAsyncAction.ts';

// For calls outside a component, or with other credentials.
export {
  Api,
  ApiContext,
  ApiError,
  type CallOptions,
  pollingApi,
  publicApi,
  signedInApi,
  unreachableError,
  useApi,
} from '../../web/api.ts';
export { IdempotencyKey } from '../../web/idempotency-key.ts';
export { saveFile } from '../../web/save-file.ts';
