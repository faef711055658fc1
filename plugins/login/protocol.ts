/** The sign-in calls, as the customer's specification spells them. */
export const AUTH = '/api/samr/Auth';

export interface Profile {
  id: number;
  userName: string;
  loginCode: string;
  roleName: string;
  belongToType: number;
  belongTo: number | null;
  unitName: string | null;
  level: number | null;
  isSystemManeger: boolean;
  updatePasswordTime: string | null;
  stationType: number | null;
  stationCode: string | null;
  regulatorCode: string | null;
  regulatorName: string | null;
  regulatorId: number | null;
  areaCode: string | null;
  /** The address that the role opens after login. */
  landing: string | null;
}

export interface LoginReply extends Profile {
  succeded: true;
  accessToken: string;
  errorMessage: null;
}

export interface MenuItem {
  /** path/title */
  menuName: string;
  /** Three digits a level: 001, 001002, 001002003. */
  menuCode: string;
}
