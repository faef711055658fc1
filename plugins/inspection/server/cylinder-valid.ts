import { pick } from 'lodash-es';
import { canListEntity, CodeIndex, monthOf, type Route } from 'qiping/plugin';
import { parseBarcode } from '../../archive/index.ts';
import {
  findCylindersInScope,
  notInArchiveMessage,
  validateCylinderStatus,
} from '../../archive/server/index.ts';
import { loadApprovalValidator } from './approval.ts';
import { INSPECTABLE_STATUSES } from './inspection-rule.ts';

/** Lets an institution's own software ask in advance whether it could record an inspection of this barcode. */
export const cylinderValidRoute: Route = {
  method: 'GET',
  path: '/api/samr/CylinderInspection/CylinderValid',
  access: 'signedIn',
  permits: (context) => canListEntity(context, 'inspection'),
  async handle(context) {
    const barcode = parseBarcode(context.params.required('Barcode'), context.catalog);
    const cylinder = new CodeIndex(
      await findCylindersInScope(context, 'barcode', [barcode]),
      (row) => row.barcode,
    ).get(barcode);
    const own = context.caller.kind === 'inspection' ? context.caller.unit?.id : undefined;
    const validateApproval = await loadApprovalValidator(context, [own]);
    const problem = cylinder
      ? (
          validateCylinderStatus(context, cylinder, INSPECTABLE_STATUSES) ??
          validateApproval(own, cylinder.category)
        )?.message
      : notInArchiveMessage(barcode);
    const needsAssessment = cylinder && String(cylinder.scrapDate) < monthOf(context.now);
    return {
      valid: !problem,
      Message: problem && context.t(problem),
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
