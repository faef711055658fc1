import './polyfills.ts';
import { mapKeys } from 'lodash-es';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { App } from '../../engine/web/app/App.tsx';
import type { AppConfig } from '../../engine/web/app-state.ts';
import { preloadInitialPage } from '../../engine/web/app/preload.ts';
import { dashboardScreens } from '../../engine/web/shell/dashboard-screens.ts';
import { documentScreen } from '../../engine/web/document/screen.ts';
import { apiScreen } from '../../engine/web/openapi/screen.ts';
import { guardUnsavedInput } from '../../engine/web/unsaved-input.ts';
import type { WebPlugin } from '../../engine/web/web-plugin.ts';
import { authProvider, LOGIN_PATH } from '../../plugins/login/web/plugin.ts';
import { HOME_PATH } from '../../plugins/portal/web/plugin.ts';
import { importPluginModule } from './import-plugin-module.ts';

const byPath = import.meta.glob<WebPlugin>('../../plugins/*/web/plugin.ts', {
  eager: true,
  import: 'default',
});

const config: AppConfig = {
  auth: authProvider,
  engine: { routes: [...dashboardScreens, apiScreen, documentScreen] },
  builtIn: mapKeys(byPath, (_, path) => path.split('/').at(-3)),
  importPluginModule,
  loginPath: LOGIN_PATH,
  homePath: HOME_PATH,
};

preloadInitialPage(config);
guardUnsavedInput();
const root = createRoot(document.getElementById('root') as HTMLElement);
// The first calls leave now, before the browser is busy with the table's code.
flushSync(() => root.render(<App config={config} />));
