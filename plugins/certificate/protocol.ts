/** The certificate's API. Its key names are those that the existing certificate client expects. */

export const CERTIFICATE_PAGE = '/VcApprovalQrcode';
export const CERTIFICATE_DETAIL = '/swagger/CertApplication/Detail';

/** This many fit on the certificate's second sheet. */
export const MAX_CYLINDERS = 20;

type Texts<Key extends string> = Record<Key, string | null>;

export interface CertificateDetail {
  CertApplication: Texts<
    | 'CertificateNo'
    | 'UseCompanyName'
    | 'UseCompanyAddress'
    | 'DeviceZL'
    | 'DeviceType'
    | 'CylinderType'
    | 'InsideNo'
    | 'DeviceNo'
    | 'ManufacturingNo'
    | 'IssuingAuthority'
    | 'CertificateDate'
    | 'ConstructionCompany'
    | 'SupervisionOrg'
    | 'UseCompanyIdentityCard'
    | 'ZipCode'
    | 'PlateNumber'
    | 'Vin'
    | 'StartDate'
    | 'Tel'
    | 'SecurityAdmin'
    | 'MobilePhone'
    | 'CancelDate'
  > & { IsCancelled: boolean };
  Cylinders: (Texts<
    'ProductName' | 'Medium' | 'ManufactureName' | 'ProductionDate' | 'ProductNo' | 'OwnedNo'
  > &
    Record<'WorkPressure' | 'Cubage', number | null>)[];
  /** How many of the cylinders are now overdue, blacklisted or out of use. */
  UnfitCount: number;
  /** The URL in the certificate's QR code. It is relative unless the region sets `publicOrigin`. */
  Address: string;
  IsMasked: boolean;
  /** Whether the caller may request the certificate without masks. */
  MayReveal: boolean;
}
