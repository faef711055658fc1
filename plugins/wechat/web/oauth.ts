import type { Api } from 'qiping/web';
import { AUTH } from '../../login/index.ts';

export const WECHAT_STATUS_URL = `${AUTH}/GetWeChatAuthAccount`;

/** The session storage key for the URL that the user asked for, kept while the browser is at WeChat. */
export const REDIRECT_KEY = 'wechatRedirect';

/**
 * Redirects to WeChat's QR code. With the public API this starts a login; with a signed-in user's, it links the
 * account.
 */
export async function redirectToWechat(api: Api): Promise<void> {
  location.assign((await api.call<{ url: string }>(`${AUTH}/StartWeChat`, { method: 'POST' })).url);
}
