import { type Message, msg, shiftMonth } from 'qiping/plugin';

/**
 * The licence warning that a filling station gets at sign-in. It covers licences that expire up to the end of the month
 * that is `months` ahead.
 */
export function licenceWarning(expiry: string | null, today: string, months: number): Message | undefined {
  if (expiry === null) return msg('未填写充装许可证有效期，请尽快处理。');
  if (expiry < today) return msg('充装许可证已经到期，请尽快处理。');
  if (expiry.slice(0, 7) > shiftMonth(today, months)) return undefined;
  const days = (Date.parse(expiry) - Date.parse(today)) / 86_400_000;
  return days === 0
    ? msg('充装许可证今天到期，请尽快处理。')
    : msg('充装许可证将在{days}天后到期，请尽快处理。', { days });
}
