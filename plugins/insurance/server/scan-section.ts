import { allOf, dayOf, getOrThrow } from 'qiping/plugin';
import { APPROVAL } from '../../archive/index.ts';
import {
  emptySectionText,
  fieldCondition,
  readNewestPublicRow,
  type ScanSection,
} from '../../scan/server/index.ts';

/** The policy that covers a scanned cylinder today. */
export const coverSection: ScanSection = async (context, cylinderId, station) => {
  const { catalog, now, t } = context;
  const coverages = getOrThrow(catalog.entities, 'coverage');
  const inForce = allOf(
    fieldCondition(coverages, 'cylinderId', cylinderId),
    fieldCondition(coverages, 'state', APPROVAL.approved),
    fieldCondition(coverages, 'startDate', dayOf(now), 'lte'),
    fieldCondition(coverages, 'expiry', dayOf(now), 'gte'),
  );
  const { facts } = await readNewestPublicRow(
    context,
    coverages,
    inForce,
    ['insurerName', 'expiry'],
    'expiry',
  );
  return {
    title: t('保险'),
    facts,
    emptyText: emptySectionText(context, station?.showsInsurance, t('现在没有有效的保单')),
  };
};
