import type { Api } from 'qiping/web';
import { AUTH } from '../../login/index.ts';

export const OFFER = `${AUTH}/GetWeChatAuthAccount`;

/** Where the user wanted to go, kept while the browser is at WeChat. */
export const WANTED = 'wechatRedirect';

/** Leaves for WeChat's QR code. The public's api starts a login, and a signed-in user's a binding. */
export async function leaveForWechat(api: Api): Promise<void> {
  location.assign((await api.call<{ url: string }>(`${AUTH}/StartWeChat`, { method: 'POST' })).url);
}
