import { App } from 'antd';
import { differenceBy } from 'lodash-es';
import { createElement, useRef, useState } from 'react';
import type { Values } from '../../schema/json.ts';
import { STOP_AT_WARNINGS } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { ActionView, FieldMessage, Progress, WriteReply } from '../../schema/view/views.ts';
import { ApiError, useApi } from '../api.ts';
import { readProgressStream } from '../progress-stream.ts';
import { IdempotencyKey, mayHaveSaved } from '../idempotency-key.ts';
import { t } from '../language.ts';
import type { DialogProps, StartedAction } from '../started-action.ts';
import { useAsyncAction } from '../useAsyncAction.ts';
import { RefusedRows } from './Bulk.tsx';
import { connectionLostError, interruptedError } from './bulk-errors.ts';
import { Secrets } from './Secrets.tsx';

export interface WriteProps
  extends DialogProps, Pick<StartedAction, 'label' | 'labels' | 'preset' | 'facts'> {
  action: Extract<ActionView, { method: string }>;
  ids: number[];
  isBulk: boolean;
}

export interface WriteState {
  title: string;
  submit: (values: Values) => void;
  /** Has the server check these values without saving them. */
  dryRun: (values: Values) => void;
  /** The warnings of the last dry run. */
  dryRunWarnings: FieldMessage[];
  /** The warnings that the last submission stopped at. Submitting the same values again goes past them. */
  unconfirmed: FieldMessage[];
  isBusy: boolean;
  /** How far a bulk action has got. */
  progress?: Progress;
  error?: ApiError;
  /**
   * True when a failed write may have been saved. The row's old values are then hidden, because they would suggest that
   * it was not.
   */
  isRowOutdated: boolean;
  /** Removes the server's errors for the fields that the user has since changed. */
  clearFieldErrors: (fields: string[]) => void;
}

/**
 * Sends an action's call once, however often it is clicked. After an error the dialog stays open and keeps its input.
 */
export function useWrite({ action, ids, isBulk, label, onChanged, onClose }: WriteProps): WriteState {
  const api = useApi();
  const { message, modal } = App.useApp();
  const [error, setError] = useState<ApiError>();
  const [progress, setProgress] = useState<Progress>();
  const [isRowOutdated, setRowOutdated] = useState(false);
  const [key] = useState(() => new IdempotencyKey());
  /** The highest number of processed rows that a bulk action has reported. */
  const maxDone = useRef(0);
  const [unconfirmed, setUnconfirmed] = useState<FieldMessage[]>([]);
  const send = async (values: Values, idempotencyKey: string): Promise<WriteReply> => {
    const { url, method } = action;
    if (!isBulk) {
      // Only a form has anything to correct.
      const shouldStopAtWarnings = action.formUrl !== undefined && unconfirmed.length === 0;
      const data = { ...values, id: ids[0] };
      return api.call(withParams(url, { [STOP_AT_WARNINGS]: shouldStopAtWarnings || undefined }), {
        method,
        idempotencyKey,
        data,
      });
    }
    const response = await api.response(withParams(url, { Each: true, progress: true }), {
      method,
      idempotencyKey,
      data: { ...values, ids },
    });
    const reply = await readProgressStream<WriteReply, Progress>(response, (latest) => {
      maxDone.current = Math.max(maxDone.current, latest.done);
      setProgress(latest);
    }).finally(() => setProgress(undefined));
    // The dialog and its idempotency key stay, so that submitting again processes the remaining rows.
    if (reply.interrupted) throw interruptedError(reply);
    return reply;
  };
  const fail = (failure: ApiError): void => {
    if (failure.reply.code === 'unconfirmed') {
      setError(undefined);
      return setUnconfirmed(failure.reply.warnings ?? []);
    }
    const isConnectionLost = maxDone.current > 0 && failure.reply.code === 'unreachable';
    setError(
      isConnectionLost ? connectionLostError(failure, { done: maxDone.current, total: ids.length }) : failure,
    );
    if (mayHaveSaved(failure)) setRowOutdated(true);
    if (mayHaveSaved(failure) || ([404, 409].includes(failure.status) && !isBulk)) onChanged();
  };
  const [submit, isBusy] = useAsyncAction(async (values: Values) => {
    try {
      const { changed, warnings, secrets, results = [] } = await key.send((each) => send(values, each));
      const refused = results.filter((result) => result.status !== 'done');
      if (refused.length > 0)
        modal.warning({
          title: t('已处理 {done} 条，{refused} 条未处理', {
            done: results.length - refused.length,
            refused: refused.length,
          }),
          width: 640,
          content: createElement(RefusedRows, { refused }),
        });
      else
        void message.success(
          isBulk || changed > 1 ? t('已处理 {count} 条', { count: changed }) : t('已保存'),
        );
      const unseen = differenceBy(warnings, unconfirmed, 'Message');
      if (unseen.length > 0)
        modal.warning({
          title: t('已保存，请注意'),
          content: unseen.map(({ Message }) => Message).join(t('；')),
        });
      if (secrets)
        modal.success({
          title: t('请现在记下，关闭后不能再查看'),
          width: 520,
          keyboard: false,
          content: createElement(Secrets, { secrets }),
        });
      onChanged();
      onClose();
    } catch (refusal) {
      fail(refusal as ApiError);
    }
  });
  const [dryRunWarnings, setDryRunWarnings] = useState<FieldMessage[]>([]);
  const dryRun = (values: Values): void => {
    setError(undefined);
    api
      .call<WriteReply>(withParams(action.url, { dryRun: true }), {
        method: action.method,
        data: { ...values, id: ids[0] },
      })
      .then(({ warnings = [] }) => setDryRunWarnings(warnings), setError);
  };
  const heading = isBulk
    ? t('{action}所选的 {count} 条记录', { action: action.title, count: ids.length })
    : label
      ? t('{title}：{message}', { title: action.title, message: label })
      : action.title;
  const title = action.subject ? `${action.subject} · ${heading}` : heading;
  const clearFieldErrors = (fields: string[]): void => {
    setDryRunWarnings([]);
    setUnconfirmed([]);
    const { problems = [], code = '' } = error?.reply ?? {};
    const edited = new Set<string | undefined>(fields);
    const rest = problems.filter(({ field }) => !edited.has(field));
    if (!error || rest.length === problems.length) return;
    setError(
      rest.length > 0
        ? new ApiError(error.status, { code, Message: error.message, problems: rest })
        : undefined,
    );
  };
  return {
    title,
    submit,
    dryRun,
    dryRunWarnings,
    unconfirmed,
    isBusy,
    progress,
    error,
    isRowOutdated,
    clearFieldErrors,
  };
}
