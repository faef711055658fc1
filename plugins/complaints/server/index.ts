import { mapValues, omit } from 'lodash-es';
import type { Route } from '../../../engine/server/http/call.ts';
import { idempotent } from '../../../engine/server/idempotency/idempotent.ts';
import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';
import { addressOn, onPhone } from '../../scan/server/phone-page.ts';
import { COMPLAINT_FORM, COMPLAINT_RECEIPT } from '../protocol.ts';
import { complaintRule } from './complaint-rule.ts';
import { fileComplaint } from './file-complaint.ts';
import { type Form, sendForm, sendLookup, sendProgress } from './pages.ts';
import { hashOf, isNonce } from './receipts.ts';

const blankForm: Route = {
  method: 'GET',
  path: COMPLAINT_FORM,
  access: 'public',
  handle: (call) => sendForm(onPhone(call), { cylinderBarcode: call.params.one('barcode') }),
};

const submission: Route = {
  method: 'POST',
  path: COMPLAINT_FORM,
  access: 'public',
  takesForm: true,
  idempotency: 'byHandler',
  bodyLimit: 16 * 1024,
  async handle(asked) {
    const call = onPhone(asked);
    // A browser counts a line break as one character for `maxlength`, but sends two.
    const form = mapValues(call.request.body as Form | undefined, (text) => text?.replaceAll('\r\n', '\n'));
    try {
      const code = await idempotent(call, (keyed) => fileComplaint(keyed, form), {
        defaultKey: isNonce(form.nonce) ? form.nonce : undefined,
        content: omit(form, 'nonce'),
      });
      return call.reply.redirect(addressOn(call, COMPLAINT_RECEIPT, { code }), 303);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return sendForm(call, form, error);
    }
  },
};

const progress: Route = {
  method: 'GET',
  path: COMPLAINT_RECEIPT,
  access: 'public',
  async handle(asked) {
    const call = onPhone(asked);
    const code = call.params.one('code');
    const [complaint] = code ? await storedWith(call, 'complaint', 'receiptHash', [hashOf(code)]) : [];
    call.reply.header('x-robots-tag', 'noindex');
    return code && complaint ? sendProgress(call, code, complaint) : sendLookup(call, code);
  },
};

export const complaints: ServerPlugin = {
  routes: [blankForm, submission, progress],
  saveRules: { complaint: complaintRule },
};
