import { find } from 'lodash-es';
import type { Route } from 'qiping/plugin';

const CYLINDER_LIST_PAGE = 'GasCylinder/CylinderList';

/** Other clients expect a static file here. It is built from the regions' pages, so that the two cannot disagree. */
export const queryModesRoute: Route = {
  method: 'GET',
  path: '/gzdp_config.json',
  access: 'public',
  handle({ runtime }) {
    const { schemas } = runtime.configuration.published;
    const hasFilter = (region: string, name: string): boolean => {
      const filter = find(schemas.catalog(region).pages.get(CYLINDER_LIST_PAGE)?.list.filters, { name });
      return filter !== undefined && !filter.hidden;
    };
    return {
      select_multiple: schemas.regions.filter(
        (region) => hasFilter(region, 'RegulatorIds') || hasFilter(region, 'StationIds'),
      ),
      station_type: schemas.regions.filter((region) => !hasFilter(region, 'StationType')),
    };
  },
};
