import { trimEnd } from 'lodash-es';
import { SetupError } from '../../engine/server/errors.ts';
import { type Invocation, readWholeNumber } from './command.ts';
import type { Upstream } from '../../engine/server/runtime.ts';

export const UPSTREAM_OPTIONS = ['upstream', 'upstream-timeout'];

const SECONDS = { usual: 30, most: 600 };

/** The back end that a command's options name, if they do. */
export function readUpstream(invocation: Pick<Invocation, 'value'>): Upstream | undefined {
  const given = invocation.value('upstream');
  const seconds = readWholeNumber(invocation, 'upstream-timeout', SECONDS.most) ?? SECONDS.usual;
  if (seconds === 0) throw new SetupError('--upstream-timeout is at least 1 second.');
  if (given === undefined) return undefined;
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname)
    throw new SetupError(
      '--upstream takes an http:// or https:// address with no user, password or query, such as http://old.example:8080',
    );
  return { url: trimEnd(url.href, '/'), seconds };
}
