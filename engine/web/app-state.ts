/** The state that every screen can read: the app's configuration, its plugins, the site's settings and the session. */
import { createContext, useContext } from 'react';
import type { MenuNode, SiteView } from '../schema/view/views.ts';
import type { AuthProvider, Session, WebPlugin } from './web-plugin.ts';

export interface AppConfig {
  auth: AuthProvider;
  /** The engine's own screens, which every project has. */
  engine: WebPlugin;
  /** The web sides that are built into the app, by plugin. Only those of the plugins that the server runs are used. */
  builtIn: Partial<Record<string, WebPlugin>>;
  /** Imports a file of a project's plugin, such as `due/cells/monthsLeft.js`. */
  importPluginModule: <Exported>(path: string) => Promise<{ default: Exported }>;
  loginPath: string;
  homePath: string;
}

export interface AppState extends AppConfig {
  plugins: Required<WebPlugin>;
  site: SiteView;
  session?: Session;
  /** Switches to a new token. Without one, it ends the session. */
  setToken: (token?: string) => Promise<void>;
}

export const AppContext = createContext<AppState | undefined>(undefined);

export function useAppState(): AppState {
  const app = useContext(AppContext);
  if (!app) throw new Error('useAppState is called outside <App>');
  return app;
}

export function listMenuPages(nodes: MenuNode[]): MenuNode[] {
  return nodes.flatMap((node) => (node.children.length > 0 ? listMenuPages(node.children) : node));
}

/** Whether the address is one of the app's screens, or a group or a page in the user's menu. */
export function canOpen({ plugins, session }: AppState, path: string): boolean {
  const menu = session?.menu ?? [];
  return (
    plugins.routes.some((route) => route.path === path) ||
    [...menu, ...listMenuPages(menu)].some(({ name }) => `/${name}` === path)
  );
}
