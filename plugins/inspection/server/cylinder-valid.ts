import { pick } from 'lodash-es';
import { monthOf } from '../../../engine/schema/calendar.ts';
import { CodeIndex } from '../../../engine/schema/letter-case.ts';
import type { Route } from '../../../engine/server/http/call.ts';
import { listsRowsOf } from '../../../engine/server/query/listed-row.ts';
import { barcodeIn } from '../../archive/label.ts';
import { faultInStanding, notInArchive, ownCylinders } from '../../archive/server/lookup.ts';
import { approvalsOf } from './approval.ts';
import { INSPECTABLE } from './inspection-rule.ts';

/** Lets an institution's own software ask in advance whether it could record an inspection of this barcode. */
export const cylinderValid: Route = {
  method: 'GET',
  path: '/api/samr/CylinderInspection/CylinderValid',
  access: 'signedIn',
  permits: (context) => listsRowsOf(context, 'inspection'),
  async handle(call) {
    const barcode = barcodeIn(call.params.required('Barcode'), call.catalog);
    const cylinder = new CodeIndex(await ownCylinders(call, 'barcode', [barcode]), (row) => row.barcode).get(
      barcode,
    );
    const own = call.caller.kind === 'inspection' ? call.caller.unit?.id : undefined;
    const faultInApproval = await approvalsOf(call, [own]);
    const fault = cylinder
      ? (faultInStanding(call, cylinder, INSPECTABLE) ?? faultInApproval(own, cylinder.category))?.message
      : notInArchive(barcode);
    const needsAssessment = cylinder && String(cylinder.scrapDate) < monthOf(call.now);
    return {
      valid: !fault,
      Message: fault && call.t(fault),
      needsAssessment,
      cylinder:
        cylinder &&
        pick(
          cylinder,
          'id',
          'barcode',
          'serialNumber',
          'spec',
          'makeDate',
          'nextInspectionDate',
          'scrapDate',
        ),
    };
  },
};
