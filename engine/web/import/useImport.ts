import { useCallback, useState } from 'react';
import { workbookNameOf } from '../../schema/view/export-sheet.ts';
import { BACKGROUND } from '../../schema/protocol.ts';
import { type UrlParams, withParams } from '../../schema/url.ts';
import type { JobView } from '../../schema/view/job-view.ts';
import type { ActionView, ImportProgress, ImportReply } from '../../schema/view/views.ts';
import { type Api, ApiError, type CallOptions, readJson, useApi } from '../api.ts';
import { readProgressStream } from '../progress-stream.ts';
import { IdempotencyKey } from '../idempotency-key.ts';
import type { InputValue } from '../inputs/input.ts';
import { type JobTracker, useJob } from '../jobs/useJob.ts';
import { t } from '../language.ts';
import { saveFile } from '../save-file.ts';
import { type RequestState, useRequest } from '../useRequest.ts';
import { useAsyncAction } from '../useAsyncAction.ts';

export type ImportAction = Extract<ActionView, { kind: 'import' }>;

/** What the user has decided so far. */
export interface ImportSettings {
  file?: File;
  given: Record<string, InputValue>;
  sheet?: string;
  skipHidden?: boolean;
  /** The field name for each column index. An empty name skips the column. */
  mapping: Record<number, string>;
  issue: boolean;
}

export interface ImportState extends Pick<JobTracker, 'job' | 'cancel'> {
  settings: ImportSettings;
  change: (changes: Partial<ImportSettings>) => void;
  /** A dry run with the current settings. */
  preview: RequestState<ImportReply>;
  progress?: ImportProgress;
  commit: () => void;
  isCommitting: boolean;
  result?: ImportReply;
  error?: ApiError;
  downloadTemplate: () => void;
  downloadRefused: () => void;
}

export const PREVIEW_ROWS = 100;
/** From this many new rows on, the server imports them as a job. */
const BACKGROUND_IMPORT_ROWS = 5000;

function post(
  api: Api,
  { url }: ImportAction,
  settings: ImportSettings,
  params: UrlParams,
  options?: CallOptions,
): Promise<Response> {
  const { file, given, sheet, skipHidden, mapping, issue } = settings;
  const map = Object.entries(mapping).map((pair) => pair.join(':'));
  const data = new FormData();
  data.set('file', file as File);
  return api.response(
    withParams(url, { ...(given as UrlParams), sheet, skipHidden, map, issue, ...params }),
    {
      method: 'POST',
      data,
      ...options,
    },
  );
}

export function useImport(action: ImportAction, onImported: () => void): ImportState {
  const api = useApi();
  const [settings, setSettings] = useState<ImportSettings>({ given: {}, mapping: {}, issue: false });
  const [progress, setProgress] = useState<ImportProgress>();
  const [outcome, setOutcome] = useState<Pick<ImportState, 'result' | 'error'>>({});

  const [key, setKey] = useState(() => new IdempotencyKey());

  const send = useCallback(
    (params: UrlParams, options: CallOptions) =>
      post(api, action, settings, { ...params, progress: true }, options)
        .then((response) => readProgressStream<ImportReply, ImportProgress>(response, setProgress))
        .finally(() => setProgress(undefined)),
    [api, action, settings],
  );

  const isComplete =
    settings.file && action.given.every(({ name, locked }) => locked || settings.given[name] !== undefined);
  const dryRun = useCallback(
    (signal: AbortSignal) => send({ dryRun: true, previewRows: PREVIEW_ROWS }, { signal }),
    [send],
  );
  const preview = useRequest(isComplete ? dryRun : undefined);
  const fail = (error: ApiError): void => setOutcome((now) => ({ ...now, error }));
  const { job, follow: followJob, cancel } = useJob();
  const sendAsJob = async (): Promise<ImportReply | undefined> => {
    const queuedJob = await key.send(async (idempotencyKey) =>
      readJson<JobView>(await post(api, action, settings, { [BACKGROUND]: true }, { idempotencyKey })),
    );
    const finishedJob = await followJob(queuedJob);
    if (!finishedJob || finishedJob.reply) return finishedJob?.reply;
    throw new ApiError(0, {
      code: finishedJob.state,
      Message: finishedJob.Message ?? t('已取消，没有导入任何记录'),
    });
  };
  const [commit, isCommitting] = useAsyncAction(() => {
    setOutcome({});
    return (
      (preview.data?.accepted ?? 0) >= BACKGROUND_IMPORT_ROWS
        ? sendAsJob()
        : key.send((idempotencyKey) => send({}, { idempotencyKey }))
    ).then((result) => {
      setOutcome({ result });
      if (result) onImported();
    }, fail);
  });
  const download = (workbook: Promise<Blob>, title: string): void =>
    void workbook.then((blob) => saveFile(blob, workbookNameOf(title, new Date())), fail);

  return {
    ...outcome,
    settings,
    preview,
    progress,
    job,
    cancel,
    commit,
    isCommitting,
    change(changes) {
      setOutcome({});
      // A new file needs a new idempotency key. Changing how the same file is read does not.
      if (changes.file) setKey(new IdempotencyKey());
      setSettings({ ...settings, ...changes });
    },
    downloadTemplate: () => download(api.blob(action.templateUrl), t('导入模板')),
    downloadRefused: () =>
      download(
        post(api, action, settings, { refusedRows: true }).then((response) => response.blob()),
        t('未导入的行'),
      ),
  };
}
