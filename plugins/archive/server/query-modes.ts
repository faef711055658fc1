import { find } from 'lodash-es';
import type { Route } from '../../../engine/server/http/call.ts';

const ARCHIVE = 'GasCylinder/CylinderList';

/** Other clients expect a static file here. It is built from the regions' pages, so that the two cannot disagree. */
export const queryModes: Route = {
  method: 'GET',
  path: '/gzdp_config.json',
  access: 'public',
  handle({ platform }) {
    const { schemas } = platform.configuration.published;
    const offers = (region: string, name: string): boolean => {
      const filter = find(schemas.catalog(region).pages.get(ARCHIVE)?.list.filters, { name });
      return filter !== undefined && !filter.hidden;
    };
    return {
      select_multiple: schemas.regions.filter(
        (region) => offers(region, 'RegulatorIds') || offers(region, 'StationIds'),
      ),
      station_type: schemas.regions.filter((region) => !offers(region, 'StationType')),
    };
  },
};
