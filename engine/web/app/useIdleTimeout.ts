/**
 * Keeps the session alive while the user types or clicks without sending calls, and warns before an idle session ends.
 */
import { App, Button } from 'antd';
import { noop } from 'lodash-es';
import { createElement, useEffect } from 'react';
import { type Api, getLastActivityTime, pollingApi, SESSION_SECONDS, signedInApi } from '../api.ts';
import { t } from '../language.ts';

const ACTIVITY_EVENTS = ['keydown', 'input', 'pointerdown'];
const REPORT_INTERVAL_MS = 20_000;
const WARNING_SECONDS = 300;

/** An idle window finds out within this time that its session has ended or its page was switched off. */
const POLL_MS = 60_000;

const ping = (api: Api): void => void api.call('/api/site').catch(noop);

/**
 * Calls `warn` with the seconds that are left, or with undefined when the warning no longer applies. Returns a function
 * that stops watching.
 */
function watchSession(warn: (seconds?: number) => void): () => void {
  let [timeoutSeconds, isWarned] = [0, false];
  let checkTimer: number | undefined;
  let reportTimer: number | undefined;
  let activityTime = 0;

  const onReply = (event: Event): void => {
    const seconds = (event as CustomEvent<number>).detail;
    timeoutSeconds = Math.max(timeoutSeconds, seconds);
    // With a short timeout, the warning waits until half of it has passed.
    const warningSeconds = Math.min(WARNING_SECONDS, timeoutSeconds / 2);
    isWarned = seconds <= warningSeconds;
    warn(isWarned ? seconds : undefined);
    // Another tab may have kept the session alive, so ask the server before warning and before signing out.
    clearTimeout(checkTimer);
    const wait = (isWarned ? seconds + 1 : seconds - warningSeconds + 1) * 1000;
    // Longer waits are left to the poll, because a timer of more than 24 days overflows and fires at once.
    if (wait <= POLL_MS) checkTimer = window.setTimeout(ping, wait, pollingApi);
  };
  const sendReport = (): void => {
    reportTimer = undefined;
    if (getLastActivityTime() < activityTime) ping(signedInApi);
  };
  const onActivity = (): void => {
    activityTime = Date.now();
    if (isWarned) clearTimeout(reportTimer);
    else if (reportTimer !== undefined) return;
    const wait = isWarned ? 0 : Math.min(getLastActivityTime() - activityTime, 0) + REPORT_INTERVAL_MS;
    reportTimer = window.setTimeout(sendReport, wait);
    isWarned = false;
  };

  const poll = window.setInterval(ping, POLL_MS, pollingApi);
  window.addEventListener(SESSION_SECONDS, onReply);
  for (const name of ACTIVITY_EVENTS) window.addEventListener(name, onActivity, true);
  return () => {
    clearInterval(poll);
    [checkTimer, reportTimer].forEach((timer) => clearTimeout(timer));
    window.removeEventListener(SESSION_SECONDS, onReply);
    for (const name of ACTIVITY_EVENTS) window.removeEventListener(name, onActivity, true);
    warn(undefined);
  };
}

export function useIdleTimeout(isSignedIn: boolean): void {
  const { notification } = App.useApp();
  useEffect(() => {
    if (!isSignedIn) return undefined;
    return watchSession((seconds) => {
      if (seconds === undefined) return notification.destroy(SESSION_SECONDS);
      notification.warning({
        key: SESSION_SECONDS,
        placement: 'top',
        duration: 0,
        message: t('登录即将过期'),
        description: t('您已经很久没有操作，{minutes} 分钟内将自动退出。', {
          minutes: Math.max(1, Math.ceil(seconds / 60)),
        }),
        actions: createElement(Button, { type: 'primary', onClick: () => ping(signedInApi) }, t('保持登录')),
      });
    });
  }, [isSignedIn, notification]);
}
