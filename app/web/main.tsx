import { createRoot } from 'react-dom/client';
import { App } from '../../engine/web/app/App.tsx';
import type { Assembly } from '../../engine/web/app/world.ts';
import { identity, loginScreen } from '../../plugins/login/web/index.ts';
import { mainScreen } from '../../plugins/portal/web/index.ts';

const assembly: Assembly = {
  identity,
  screens: [loginScreen, mainScreen],
  loginPath: loginScreen.path,
  homePath: mainScreen.path,
};

createRoot(document.getElementById('root') as HTMLElement).render(<App assembly={assembly} />);
