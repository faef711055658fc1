import type { EntityRow } from 'qiping/plugin';

export const LABELS = '/api/labels';
export const MAX_LABELS = 2100;

export interface Label extends Pick<EntityRow<'cylinder'>, 'id' | 'barcode' | 'serialNumber'> {
  /** The URL in the label's QR code. It is relative unless the region sets `publicOrigin`. */
  address: string;
  stationName: string;
  mediumName: string;
}
