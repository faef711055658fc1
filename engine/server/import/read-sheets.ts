import { fork } from 'node:child_process';
import pLimit from 'p-limit';
import type { Language } from '../../schema/languages.ts';
import { msg } from '../../schema/messages.ts';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { packagePath } from '../package-path.ts';
import { RequestError } from '../errors.ts';
import type { SheetProcessInput, SheetProcessResult } from './sheet-process.ts';
import { type Sheet, tooManyBytes } from './sheet.ts';
import { getTimeZone } from '../../schema/time-zone.ts';

const LIMITS = { seconds: 90, megabytes: 2048, atOnce: 2, waiting: 20 };

const limitConcurrency = pLimit(LIMITS.atOnce);

function readInProcess(bytes: Buffer, language: Language, signal?: AbortSignal): Promise<SheetProcessResult> {
  signal?.throwIfAborted();
  const child = fork(packagePath('dist/server/sheet-process.js'), {
    execArgv: [`--max-old-space-size=${LIMITS.megabytes}`],
    // The child parses untrusted files with a library that has security advisories, so it inherits no password or key.
    // That library computes dates in the local time zone, so the zone is fixed.
    env: { TZ: 'UTC' },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: LIMITS.seconds * 1000,
    killSignal: 'SIGKILL',
    signal,
  });
  return new Promise<SheetProcessResult>((resolve, reject) => {
    child
      .once('message', (json: string) => resolve(JSON.parse(json) as SheetProcessResult))
      .on('error', reject);
    child.once('exit', () =>
      resolve({ code: 'tooLarge', phrase: msg('读取文件超出了时间或内存上限，请拆分后分批导入') }),
    );
    child.send({ bytes, language, timeZone: getTimeZone() } satisfies SheetProcessInput);
  }).finally(() => child.kill('SIGKILL'));
}

/** `language` is the one that the file's author most likely writes. It decides which encodings are tried. */
export async function readSheets(bytes: Buffer, language: Language, signal?: AbortSignal): Promise<Sheet[]> {
  if (bytes.length === 0) throw new RequestError('unreadableFile', msg('文件是空的，请重新保存后上传'));
  if (bytes.length > UPLOAD_LIMITS.megabytes * 2 ** 20) throw tooManyBytes();
  if (limitConcurrency.pendingCount >= LIMITS.waiting)
    throw new RequestError('tooManyRequests', msg('正在导入的文件太多，请稍后再试'));
  const outcome = await limitConcurrency(() => readInProcess(bytes, language, signal));
  if ('sheets' in outcome) return outcome.sheets;
  throw new RequestError(outcome.code, outcome.phrase);
}
