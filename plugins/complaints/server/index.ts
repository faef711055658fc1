import { mapValues, omit } from 'lodash-es';
import {
  findStoredRows,
  idempotent,
  type Plugin,
  RequestError,
  type Route,
  withoutScope,
} from 'qiping/plugin';
import { buildPhoneUrl, scanLinks, toPhoneContext } from '../../scan/server/index.ts';
import { COMPLAINT_FORM, COMPLAINT_RECEIPT } from '../protocol.ts';
import { complaintRule } from './complaint-rule.ts';
import { fileComplaint } from './file-complaint.ts';
import { complaintLinks, type Form, sendForm, sendLookup, sendProgress } from './pages.ts';
import { hashReceipt, isNonce } from './receipts.ts';

const formRoute: Route = {
  method: 'GET',
  path: COMPLAINT_FORM,
  access: 'public',
  handle: (context) => sendForm(toPhoneContext(context), { cylinderBarcode: context.params.one('barcode') }),
};

const submitRoute: Route = {
  method: 'POST',
  path: COMPLAINT_FORM,
  access: 'public',
  takesForm: true,
  idempotency: 'byHandler',
  bodyLimit: 16 * 1024,
  async handle(original) {
    const context = toPhoneContext(original);
    // A browser counts a line break as one character for `maxlength`, but sends two.
    const form = mapValues(context.request.body as Form | undefined, (text) =>
      text?.replaceAll('\r\n', '\n'),
    );
    try {
      const code = await idempotent(context, (idempotentContext) => fileComplaint(idempotentContext, form), {
        defaultKey: isNonce(form.nonce) ? form.nonce : undefined,
        content: omit(form, 'nonce'),
      });
      return context.reply.redirect(buildPhoneUrl(context, COMPLAINT_RECEIPT, { code }), 303);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return sendForm(context, form, error);
    }
  },
};

const progressRoute: Route = {
  method: 'GET',
  path: COMPLAINT_RECEIPT,
  access: 'public',
  async handle(original) {
    const context = toPhoneContext(original);
    const code = context.params.one('code');
    const [complaint] = code
      ? await findStoredRows(
          withoutScope(context, 'the receipt is the proof of access'),
          'complaint',
          'receiptHash',
          [hashReceipt(code)],
        )
      : [];
    context.reply.header('x-robots-tag', 'noindex');
    return code && complaint ? sendProgress(context, code, complaint) : sendLookup(context, code);
  },
};

export default {
  name: 'complaints',
  requires: ['archive', 'scan', 'login'],
  routes: [formRoute, submitRoute, progressRoute],
  saveRules: { complaint: complaintRule },
  extensions: [scanLinks.extend(complaintLinks)],
} satisfies Plugin;
