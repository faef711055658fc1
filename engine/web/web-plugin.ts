/** What a plugin adds to the web app. */
import type { ComponentType, ReactNode } from 'react';
import type { Json, Values } from '../schema/json.ts';
import type { MenuNode, PageView } from '../schema/view/views.ts';
import type { Api } from './api.ts';

export interface Session {
  login: string;
  userName: string;
  roleName: string;
  unitName?: string;
  level?: number;
  landing?: string;
  menu: MenuNode[];
  isManager?: boolean;
  /** The manager who is impersonating this user. */
  operatorName?: string;
  operatorLogin?: string;
}

export interface SignInAgainProps {
  /** Why the session has ended. */
  reason: string;
  /** Shows the page again, provided that the stored token belongs to the same user. */
  resume: () => Promise<void>;
}

/** Restores and ends sessions. A plugin supplies it. */
export interface AuthProvider {
  /** Loads the session of the stored token. */
  restore(api: Api): Promise<Session>;
  signOut(): Promise<unknown>;
  /** Ends an impersonated session and returns to the manager's own. */
  endImpersonation?(): Promise<unknown>;
  /** The form that is shown over a page with input when its session ends. */
  SignInAgain: ComponentType<SignInAgainProps>;
}

/** A screen with an address of its own, outside the pages of the menu. */
export interface ScreenRoute {
  path: string;
  /** It is translated when shown. */
  title: string;
  /** Whether the screen opens without signing in. */
  isPublic?: boolean;
  /** Whether the screen appears in this session's user menu. */
  isListedFor?: (session: Session) => boolean;
  Component: ComponentType;
}

export interface CellProps<Value = Json, Row = Values> {
  /** As the page's call gives it, and null if it is empty. */
  value: Value | null;
  row: Row;
  /** The value as it is drawn without this cell. */
  children: ReactNode;
}

export interface InputProps<Value = Json> {
  /** Give it to the control, so that the form's label names it. */
  id: string;
  value: Value | undefined;
  /** Takes `undefined` for an empty input. The server validates the value like any other. */
  onChange: (value: Value | undefined) => void;
  disabled: boolean;
  /** The control that the field has without this input. */
  children: ReactNode;
}

export interface ScreenProps {
  /** Its keys include `id`, `title`, and the `url` that returns its rows. */
  page: PageView;
  /** The filters that are in force, such as "Code=12&Status=0". */
  query: string;
  /** The page's own list, with its filters, actions and export. */
  children: ReactNode;
}

/**
 * The default export of a plugin's `web/index.js`. Load large components with React's `lazy`, because this module is
 * loaded before the first screen is drawn.
 *
 * @example
 * export default { slots: { main: [lazy(() => import('./Notice.js'))] } } satisfies WebPlugin;
 */
export interface WebPlugin {
  routes?: ScreenRoute[];
  /** Components for other plugins' screens, by the name of the `Slot` that draws them. */
  slots?: Record<string, ComponentType[]>;
  /** Runs when a user has signed in, with the token stored. */
  afterSignIn?: () => Promise<unknown>;
  /**
   * The built-in screens of pages, by the name that a page's schema gives. Other screens are loaded from a plugin's
   * files.
   */
  screens?: Record<string, ComponentType<Pick<ScreenProps, 'page'>>>;
}
