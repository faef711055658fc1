/** The single sign-on endpoints that accept a partner's ticket, with their HTTP methods. Each partner uses one. */
export const SSO_ENDPOINTS = {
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

export type SsoEndpoint = keyof typeof SSO_ENDPOINTS;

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
