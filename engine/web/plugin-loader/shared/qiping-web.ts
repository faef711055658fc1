/** The implementation of `qiping/web`, type-checked against its declarations. */
import { useCallback } from 'react';
import type * as declared from '../../../public/web.d.ts';
import { useApi } from '../../api.ts';
import { t as translate } from '../../language.ts';
import { useGet as useAnswerTo } from '../../useRequest.ts';

export const t: typeof declared.t = translate;

export const useGet: typeof declared.useGet = useAnswerTo;

export const useSend: typeof declared.useSend = () => {
  const api = useApi();
  return useCallback((method, url, body) => api.call(url, { method, data: body }), [api]);
};
