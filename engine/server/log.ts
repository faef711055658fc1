/** `serve --log-level`: lines of JSON on the standard error. The standard output stays for what a command has to say. */
import { format } from 'node:util';
import { partition } from 'lodash-es';
import { destination, type Logger, pino } from 'pino';

export const LOG_LEVELS = ['error', 'warn', 'info'];

/** PostgreSQL's errors of this class quote the value that it could not take. */
const BAD_VALUE = /^22[\dA-Z]{3}$/;

/** Only these parts of an error are logged: the others may hold a row's values, or a request with its headers. */
function describe(error: unknown): unknown {
  if (!(error instanceof Error)) return String(error);
  const { name, code, message, stack = '', cause } = error as Error & { code?: string };
  return {
    type: name,
    code,
    message: BAD_VALUE.test(code ?? '') ? message.replace(/["“].*["”]/s, '"..."') : message,
    stack: stack.replace(message, '').match(/(?<=^ +at ).*/gm) ?? undefined,
    cause: cause === undefined ? undefined : describe(cause),
  };
}

/** From now on, what anything gives to console.error or console.warn is a line of this log too: a plugin's as well. */
export function startLog(level: string): Logger {
  // A log on a full disk must not stop the server.
  const stream = destination({ dest: 2, sync: true, maxLength: 2 ** 20 }).on('error', () => undefined);
  const log = pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (name) => ({ level: name }) },
      serializers: { err: describe },
    },
    stream,
  );
  for (const method of ['error', 'warn'] as const)
    console[method] = (...parts: unknown[]) => {
      const [[err], words] = partition(parts, (part) => part instanceof Error);
      log[method]({ err }, words.length > 0 ? format(...words) : 'failed');
    };
  return log;
}
