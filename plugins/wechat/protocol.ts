/** The screen that WeChat sends the browser back to. */
export const CALLBACK = '/WeChatCallback';

/** A state starts with its purpose, so that the screen knows which call to make. */
export type Purpose = 'login' | 'bind';

export interface WechatOffer {
  /** The host has an app of its own at WeChat. */
  isOffered: boolean;
  isBound: boolean;
}
