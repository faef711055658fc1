/** The calls that take a partner's ticket, each with its verb. A partner enters by one of them. */
export const ENTRIES = {
  FreeLogin: 'POST',
  SLogin: 'POST',
  ProviceLogin: 'POST',
  Authlogin: 'POST',
  ApiserviceRegularLogin: 'POST',
  ChangZhouLogin: 'POST',
  CZIdentityAuthenticationLogin: 'POST',
  LoginDalian: 'POST',
  LoginHuangshan: 'POST',
  LoginSuZhou: 'GET',
  Luzhousso: 'GET',
} as const;

export type Entry = keyof typeof ENTRIES;

export interface Redirect {
  id: number;
  bindSystemCode: string;
  bindSystemUrl: string;
  title: string;
  isQuickLink: boolean;
  /** The group whose tile leads here. */
  tile: string | null;
  /** The user is sent here after login. */
  takesOver: boolean;
}

export interface SignReply {
  originalUserId: number;
  targetId: number;
  time: number;
  /** A ticket for the partner. */
  sign: string;
  /** The partner's address with all of the above. */
  url: string;
}
