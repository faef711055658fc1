import { keyBy, uniq } from 'lodash-es';
import {
  canListEntity,
  paramsWithBody,
  type Plugin,
  publicUrl,
  readListedRows,
  RequestParams,
  type Route,
  rowNotFound,
  tooManyRows,
} from 'qiping/plugin';
import { buildScanPath, parseBarcode } from '../../archive/index.ts';
import { LABELS, MAX_LABELS } from '../protocol.ts';
import { sendScanResult } from './page.ts';
import { buildPhoneUrl, toPhoneContext } from './phone-page.ts';
import { buildScanResult } from './scan-result.ts';

const scanPageRoute: Route = {
  method: 'GET',
  path: '/q/:barcode',
  access: 'public',
  async handle(original) {
    const context = toPhoneContext(original);
    const barcode = parseBarcode(context.segments.barcode ?? '', context.catalog);
    return sendScanResult(context, await buildScanResult(context, barcode));
  },
};

/** The publicity link leads here unless a region sets `publicitySite` to a site of its own. */
const publicityRoute: Route = {
  method: 'GET',
  path: '/q/:city/:barcode',
  access: 'public',
  handle: (context) =>
    context.reply.redirect(
      buildPhoneUrl(toPhoneContext(context), buildScanPath(context.segments.barcode ?? '')),
    ),
};

const labelsRoute: Route = {
  method: 'POST',
  idempotency: 'ignored',
  path: LABELS,
  access: 'signedIn',
  permits: (context) => canListEntity(context, 'cylinder'),
  async handle(context) {
    const given = paramsWithBody(context).all('ids');
    if (given.length > MAX_LABELS) throw tooManyRows(MAX_LABELS);
    const ids = uniq(given.map((id) => new RequestParams({ ids: id }).requiredId('ids')));
    const rows = keyBy(
      await readListedRows(context, 'cylinder', ids, [
        'barcode',
        'stationName',
        'mediumName',
        'serialNumber',
      ]),
      'id',
    );
    return ids.map((id) => {
      const row = rows[id];
      if (!row) throw rowNotFound();
      return { ...row, address: publicUrl(context, buildScanPath(String(row.barcode))) };
    });
  },
};

export default {
  name: 'scan',
  requires: ['archive', 'filling'],
  routes: [scanPageRoute, publicityRoute, labelsRoute],
} satisfies Plugin;

// For the plugins that require this one.
export { scanLinks, type ScanLinks, type ScanSection, scanSections } from './extension-points.ts';
export {
  buildPhoneUrl,
  type PhoneContext,
  renderLink,
  renderSection,
  renderTag,
  type Section,
  sendPhonePage,
  toPhoneContext,
} from './phone-page.ts';
export { emptySectionText, fieldCondition, readNewestPublicRow } from './public-rows.ts';
