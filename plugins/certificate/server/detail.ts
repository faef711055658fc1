/** Serves a certificate to anybody who has its register id. The id is 128 random bits and is the only credential. */
import { map, mapKeys, mapValues, omit, pick, upperFirst } from 'lodash-es';
import {
  canRevealRow,
  type Entity,
  type EntityRow,
  findStoredRows,
  getOrThrow,
  mask,
  monthOf,
  msg,
  notAllowed,
  publicUrl,
  type RequestContext,
  RequestError,
  revealRow,
  stripUnstorable,
  type Values,
  withoutScope,
  withParams,
} from 'qiping/plugin';
import { APPROVAL } from '../../archive/index.ts';
import { isIdentityCard } from '../../china/index.ts';
import { CERTIFICATE_PAGE, type CertificateDetail } from '../protocol.ts';
import { isFit } from './mounted-cylinders.ts';

function maskCertificate(entity: Entity, row: EntityRow): Values {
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
  const { params, catalog } = context;
  const entity = getOrThrow(catalog.entities, 'certificate');
  const registerId = stripUnstorable(params.required('RegisterId'));
  const [row] = await findStoredRows(
    withoutScope(context, 'a certificate opens to whoever has its QR code'),
    entity.name,
    'registerId',
    [registerId],
  );
  if (!row) throw new RequestError('notFound', msg('查不到这张使用登记证，请核对二维码或链接'));

  const mayReveal = await canRevealRow(context, 'certificate', row.id);
  const isMasked = !params.flag('Reveal');
  if (!isMasked && !mayReveal) throw notAllowed(context);
  if (!isMasked) await revealRow(context, 'certificate', row.id);

  const shown = (isMasked ? maskCertificate(entity, row) : row) as Record<string, string | null>;
  const entries = await findStoredRows(
    withoutScope(context, 'a certificate shows all its cylinders'),
    'certifiedCylinder',
    'certificateId',
    [row.id],
  );
  const cylinders = await findStoredRows(
    withoutScope(context, 'a certificate shows all its cylinders'),
    'cylinder',
    'id',
    map(entries, 'cylinderId'),
  );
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
