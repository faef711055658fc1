import { keyBy, uniq } from 'lodash-es';
import { paramsWithBody, type Route } from '../../../engine/server/http/call.ts';
import { publicAddress } from '../../../engine/server/platform.ts';
import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { listedRows, listsRowsOf } from '../../../engine/server/query/listed-row.ts';
import { Params } from '../../../engine/server/query/params.ts';
import { noSuchRow, tooManyAtOnce } from '../../../engine/server/refusal.ts';
import { barcodeIn, scanPathOf } from '../../archive/label.ts';
import { LABELS, MOST_LABELS } from '../protocol.ts';
import { sendStory } from './page.ts';
import { addressOn, onPhone } from './phone-page.ts';
import { storyOf } from './story.ts';

const scanPage: Route = {
  method: 'GET',
  path: '/q/:barcode',
  access: 'public',
  async handle(asked) {
    const call = onPhone(asked);
    const barcode = barcodeIn(call.segments.barcode ?? '', call.catalog);
    return sendStory(call, barcode, await storyOf(call, barcode));
  },
};

/** The publicity link leads here unless a region sets `publicitySite` to a site of its own. */
const publicity: Route = {
  method: 'GET',
  path: '/q/:city/:barcode',
  access: 'public',
  handle: (call) => call.reply.redirect(addressOn(onPhone(call), scanPathOf(call.segments.barcode ?? ''))),
};

const labels: Route = {
  method: 'POST',
  idempotency: 'ignored',
  path: LABELS,
  access: 'signedIn',
  permits: (context) => listsRowsOf(context, 'cylinder'),
  async handle(call) {
    const given = paramsWithBody(call).all('ids');
    if (given.length > MOST_LABELS) throw tooManyAtOnce(MOST_LABELS);
    const ids = uniq(given.map((id) => new Params({ ids: id }).requiredId('ids')));
    const rows = keyBy(
      await listedRows(call, 'cylinder', ids, ['barcode', 'stationName', 'mediumName', 'serialNumber']),
      'id',
    );
    return ids.map((id) => {
      const row = rows[id];
      if (!row) throw noSuchRow();
      return { ...row, address: publicAddress(call, scanPathOf(String(row.barcode))) };
    });
  },
};

export const scan: ServerPlugin = { routes: [scanPage, publicity, labels] };
