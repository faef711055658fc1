import type { EntityRow, ErrorReply } from 'qiping/plugin';

/** The sign-in calls, as the customer's specification spells them. */
export const AUTH = '/api/samr/Auth';

/** Other plugins add their own keys through `SignInHooks`. */
export interface Profile {
  id: number;
  userName: string;
  loginCode: string;
  roleName: string;
  belongTo: number | null;
  unitName: string | null;
  /** The rank of the user's unit, where a plugin gives one. The main page's `showLevel` is compared with it. */
  level?: number | null;
  isSystemManeger: boolean;
  updatePasswordTime: string | null;
  /** The address that the role opens after login. */
  landing: string | null;
  /** The manager who is impersonating this user. */
  operatorName: string | null;
  operatorLogin: string | null;
  hasSecondFactor: boolean;
}

export interface LoginReply extends Profile {
  succeded: true;
  accessToken: string;
  errorMessage: null;
  /** Messages to show once after login, such as that a licence expires soon. */
  warnings: string[];
}

export interface Enrolment {
  secret: string;
  /** The URI that an authenticator app scans as a QR code. */
  uri: string;
}

export interface SignInErrorReply extends ErrorReply {
  succeded: false;
  errorMessage: string;
  code: 'loginFailed' | 'locked' | 'invalid' | 'passwordExpired' | 'passwordWeak' | 'secondFactor';
  /** Which policy a new password must meet. */
  strictPassword?: boolean;
  /** To be sent back with the second factor. */
  challenge?: string;
  enrolment?: Enrolment;
}

export interface KeyInfo {
  passwordDigest: string;
  strictPassword: boolean;
}

export interface UserSearchReply {
  result: boolean;
  messeage: string;
  list: EntityRow[];
}

export interface MenuItem {
  /** path/title */
  menuName: string;
  /** Three digits a level: 001, 001002, 001002003. */
  menuCode: string;
  /** Group/Page, for a page that is not in its own group. */
  pageId?: string;
}
