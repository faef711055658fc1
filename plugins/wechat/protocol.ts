/** The screen that WeChat sends the browser back to. */
export const CALLBACK_PATH = '/WeChatCallback';

/** The OAuth `state` starts with its purpose, so that the callback screen knows which request to make. */
export type Purpose = 'login' | 'bind';

export interface WechatStatus {
  /** Whether a WeChat app is configured for this host. */
  isOffered: boolean;
  isBound: boolean;
}
