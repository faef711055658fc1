/** Serves a certificate to anybody who has its register id. The id is 128 random bits and is the only credential. */
import { map, mapKeys, mapValues, omit, pick, upperFirst } from 'lodash-es';
import { mask, rowsAllowingAction } from '../../../engine/schema/access.ts';
import { monthOf } from '../../../engine/schema/calendar.ts';
import { PUBLIC } from '../../../engine/schema/caller.ts';
import { stripUnstorable } from '../../../engine/schema/field-types/text.ts';
import { getOrThrow, storedFields } from '../../../engine/schema/fields.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { type Entity, NEVER } from '../../../engine/schema/model.ts';
import { msg } from '../../../engine/schema/messages.ts';
import { REVEAL } from '../../../engine/schema/protocol.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { type RequestContext, notAllowed } from '../../../engine/server/request-context.ts';
import { reveal } from '../../../engine/server/http/reveal.ts';
import { type Context, publicUrl } from '../../../engine/server/runtime.ts';
import { type Query, selectAll, withIds } from '../../../engine/server/query/query.ts';
import { countRows } from '../../../engine/server/query/read.ts';
import { RequestError } from '../../../engine/server/errors.ts';
import { findUnscoped } from '../../../engine/server/write/related-rows.ts';
import { APPROVAL } from '../../archive/codes.ts';
import { isIdentityCard } from '../../china/identifiers.ts';
import { CERTIFICATE_PAGE, type CertificateDetail } from '../protocol.ts';
import { isFit } from './mounted-cylinders.ts';

function buildRevealQuery({ catalog, caller }: Context, entity: Entity, id: number): Query {
  return {
    entity,
    where: withIds(entity, [id], rowsAllowingAction(catalog, caller, entity, 'detail', REVEAL) ?? NEVER),
    select: selectAll(storedFields(entity)),
  };
}

function maskCertificate(entity: Entity, row: Row): Values {
  const values = mapValues(row as Values, (value, name) => {
    const personal = entity.fields.get(name)?.personal;
    return personal && value ? mask(String(value), personal) : value;
  });
  // A private vehicle is registered under a person's name, so that name is masked too.
  return isIdentityCard(String(row.partyCode))
    ? { ...values, useCompanyName: mask(String(row.useCompanyName), 'name') }
    : values;
}

export async function readCertificateDetail(context: RequestContext): Promise<CertificateDetail> {
  const { params, catalog, caller } = context;
  const entity = getOrThrow(catalog.entities, 'certificate');
  const registerId = stripUnstorable(params.required('RegisterId'));
  const [row] = await findUnscoped(context, entity.name, 'registerId', [registerId]);
  if (!row) throw new RequestError('notFound', msg('查不到这张使用登记证，请核对二维码或链接'));

  const query = buildRevealQuery(context, entity, row.id);
  const mayReveal = caller.kind !== PUBLIC && (await countRows(context, query)) > 0;
  const isMasked = !params.flag('Reveal');
  if (!isMasked && !mayReveal) throw notAllowed(context);
  if (!isMasked) await reveal(context, query, row.id, entity.title);

  const shown = (isMasked ? maskCertificate(entity, row) : row) as Record<string, string | null>;
  const entries = await findUnscoped(context, 'certifiedCylinder', 'certificateId', [row.id]);
  const cylinders = await findUnscoped(context, 'cylinder', 'id', map(entries, 'cylinderId'));
  const unrenamedFields = mapKeys(
    pick(
      shown,
      'certificateNo',
      'useCompanyName',
      'insideNo',
      'deviceNo',
      'issuingAuthority',
      'certificateDate',
      'constructionCompany',
      'supervisionOrg',
      'zipCode',
      'vin',
      'startDate',
      'tel',
      'securityAdmin',
      'mobilePhone',
    ),
    (_, key) => upperFirst(key),
  );
  return {
    CertApplication: {
      ...unrenamedFields,
      UseCompanyAddress: shown.address,
      UseCompanyIdentityCard: shown.partyCode,
      PlateNumber: shown.plateNum,
      DeviceZL: '压力容器',
      DeviceType: '气瓶',
      CylinderType: '特种气瓶（车用气瓶）',
      ManufacturingNo: map(entries, 'productNo').join(', '),
      IsCancelled: row.state === APPROVAL.cancelled,
      CancelDate: shown.endTime?.slice(0, 10) ?? null,
    },
    Cylinders: entries.map((entry) =>
      mapKeys(omit(entry, 'id', 'version', 'cylinderId', 'certificateId'), (_, key) => upperFirst(key)),
    ),
    UnfitCount: cylinders.filter((cylinder) => !isFit(cylinder, monthOf(context.now))).length,
    Address: publicUrl(context, withParams(CERTIFICATE_PAGE, { k: registerId })),
    IsMasked: isMasked,
    MayReveal: mayReveal,
  } as CertificateDetail;
}
