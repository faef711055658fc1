/** The log of `serve --log-level`: JSON lines on stderr. Stdout is left to the command's own output. */
import { format } from 'node:util';
import { partition } from 'lodash-es';
import { destination, type Logger, pino } from 'pino';

export const LOG_LEVELS = ['error', 'warn', 'info'];

/** PostgreSQL errors of class 22 quote the rejected value, which may be personal data. */
const BAD_VALUE = /^22[\dA-Z]{3}$/;

/** Only these parts of an error are logged: the others may hold a row's values, or a request with its headers. */
function serializeError(error: unknown): unknown {
  if (!(error instanceof Error)) return String(error);
  const { name, code, message, stack = '', cause } = error as Error & { code?: string };
  return {
    type: name,
    code,
    message: BAD_VALUE.test(code ?? '') ? message.replace(/["“].*["”]/s, '"..."') : message,
    stack: stack.replace(message, '').match(/(?<=^ +at ).*/gm) ?? undefined,
    cause: cause === undefined ? undefined : serializeError(cause),
  };
}

/** Also redirects console.error and console.warn to the log, so that plugins' messages appear there too. */
export function startLog(level: string): Logger {
  // A log on a full disk must not stop the server.
  const stream = destination({ dest: 2, sync: true, maxLength: 2 ** 20 }).on('error', () => undefined);
  const log = pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (name) => ({ level: name }) },
      serializers: { err: serializeError },
    },
    stream,
  );
  for (const method of ['error', 'warn'] as const)
    console[method] = (...parts: unknown[]) => {
      const [[err], messageParts] = partition(parts, (part) => part instanceof Error);
      log[method]({ err }, messageParts.length > 0 ? format(...messageParts) : 'failed');
    };
  return log;
}
