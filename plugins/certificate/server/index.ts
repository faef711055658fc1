import type { Plugin } from 'qiping/plugin';
import { CERTIFICATE_DETAIL } from '../protocol.ts';
import { certificateRule, listCertified, markCertified } from './certificates.ts';
import { readCertificateDetail } from './detail.ts';

export default {
  name: 'certificate',
  requires: ['china', 'archive'],
  saveRules: { certificate: certificateRule },
  effects: { listCertified, markCertified },
  routes: [{ method: 'GET', path: CERTIFICATE_DETAIL, access: 'either', handle: readCertificateDetail }],
} satisfies Plugin;
