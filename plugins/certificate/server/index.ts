import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { CERTIFICATE_DETAIL } from '../protocol.ts';
import { certificateRule, listCertified, markCertified } from './certificates.ts';
import { readCertificateDetail } from './detail.ts';

export const certificate: ServerPlugin = {
  saveRules: { certificate: certificateRule },
  effects: { listCertified, markCertified },
  routes: [{ method: 'GET', path: CERTIFICATE_DETAIL, access: 'either', handle: readCertificateDetail }],
};
