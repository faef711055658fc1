/** The state that every screen can read: the app's configuration, the site's settings and the session. */
import { type ComponentType, createContext, useContext } from 'react';
import type { MenuNode, PageView, SiteView } from '../schema/view/views.ts';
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

export interface Screen {
  path: string;
  /** In Chinese; it is translated when shown. */
  title: string;
  /** Whether the screen opens without signing in. */
  isPublic?: boolean;
  /** Whether the screen appears in this session's user menu. */
  isListedFor?: (session: Session) => boolean;
  Component: ComponentType;
}

export interface AppConfig {
  auth: AuthProvider;
  screens: Screen[];
  loginPath: string;
  homePath: string;
  /** The components that plugins add to other plugins' screens, by slot name. */
  slots?: Record<string, ComponentType[]>;
  /** The components for pages of the kind `plugin`, by the name in the page's `screen`. */
  pageScreens?: Record<string, ComponentType<{ page: PageView }>>;
  /** Runs when a user has signed in here, with the token stored. */
  afterSignIn?: () => Promise<unknown>;
}

export interface AppState extends AppConfig {
  site: SiteView;
  session?: Session;
  /** Switches to a new token. Without one, it ends the session. */
  setToken: (token?: string) => Promise<void>;
}

export const AppContext = createContext<AppState | undefined>(undefined);

export function useAppState(): AppState {
  const app = useContext(AppContext);
  if (!app) throw new Error('useWorld is called outside <App>');
  return app;
}

export function listMenuPages(nodes: MenuNode[]): MenuNode[] {
  return nodes.flatMap((node) => (node.children.length > 0 ? listMenuPages(node.children) : node));
}

/** Whether the address is one of the app's screens, or a group or a page in the user's menu. */
export function canOpen({ screens, session }: AppState, path: string): boolean {
  const menu = session?.menu ?? [];
  return (
    screens.some((screen) => screen.path === path) ||
    [...menu, ...listMenuPages(menu)].some(({ name }) => `/${name}` === path)
  );
}
