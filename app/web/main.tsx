import './polyfills.ts';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { App } from '../../engine/web/app/App.tsx';
import { preloadInitialPage } from '../../engine/web/app/preload.ts';
import { collectPageScreens, collectScreens } from '../../engine/web/app/collect-screens.ts';
import type { AppConfig } from '../../engine/web/app-state.ts';
import { dashboardScreens } from '../../engine/web/dashboard/screens.ts';
import { apiScreen } from '../../engine/web/openapi/screen.ts';
import { guardUnsavedInput } from '../../engine/web/unsaved-input.ts';
import { menuCompareScreen } from '../../plugins/admin/web/index.ts';
import { certificateScreen } from '../../plugins/certificate/web/index.ts';
import { cockpitScreens } from '../../plugins/cockpit/web/index.ts';
import { designerScreens } from '../../plugins/designer/web/index.ts';
import { fillingScreens } from '../../plugins/filling/web/index.ts';
import { reportScreen } from '../../plugins/inspection/web/index.ts';
import { identity } from '../../plugins/login/web/identity.ts';
import { accountScreens, loginScreen } from '../../plugins/login/web/index.ts';
import { mapsScreens } from '../../plugins/maps/web/index.ts';
import { entryScreens, partnerSlots } from '../../plugins/partners/web/index.ts';
import { handOver } from '../../plugins/partners/web/redirects.ts';
import { mainScreen } from '../../plugins/portal/web/index.ts';
import { riskScreens } from '../../plugins/risk/web/index.ts';
import { labelsScreen } from '../../plugins/scan/web/index.ts';
import { sunshineScreens } from '../../plugins/sunshine/web/index.ts';
import { feedbackScreen } from '../../plugins/supervision/web/index.ts';
import { wechatScreen, wechatSlots } from '../../plugins/wechat/web/index.ts';

const config: AppConfig = {
  auth: identity,
  screens: collectScreens([
    loginScreen,
    mainScreen,
    menuCompareScreen,
    wechatScreen,
    certificateScreen,
    reportScreen,
    labelsScreen,
    ...dashboardScreens,
    ...cockpitScreens,
    ...sunshineScreens,
    ...accountScreens,
    feedbackScreen,
    apiScreen,
    ...entryScreens,
  ]),
  slots: { ...wechatSlots, ...partnerSlots },
  pageScreens: collectPageScreens(designerScreens, fillingScreens, mapsScreens, riskScreens),
  afterSignIn: handOver,
  loginPath: loginScreen.path,
  homePath: mainScreen.path,
};

preloadInitialPage(config);
guardUnsavedInput();
const root = createRoot(document.getElementById('root') as HTMLElement);
// The first calls leave now, before the browser is busy with the table's code.
flushSync(() => root.render(<App config={config} />));
