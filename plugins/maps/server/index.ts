import type { Plugin } from 'qiping/plugin';
import { BOUNDARIES_SCREEN, BOUNDARIES_UPLOAD } from '../protocol.ts';
import { handleCityres } from './cityres.ts';
import { boundaryRule } from './settings.ts';
import { uploadBoundaries } from './upload.ts';

export default {
  name: 'maps',
  requires: ['china'],
  routes: [
    { method: 'GET', path: '/cityres/:areaCode/:file', access: 'either', handle: handleCityres },
    {
      method: 'POST',
      path: BOUNDARIES_UPLOAD,
      access: 'signedIn',
      idempotency: 'byHandler',
      handle: uploadBoundaries,
    },
  ],
  saveRules: { boundary: boundaryRule },
  screens: [BOUNDARIES_SCREEN],
} satisfies Plugin;

// For the plugins that require this one.
export { readMapArea } from './areas.ts';
