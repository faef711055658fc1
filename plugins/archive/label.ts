/** A label's QR code holds the URL of the cylinder's public page, so a scanner types that URL and not the barcode. */

import { parseOperand } from '../../engine/schema/field-types/index.ts';
import { storable } from '../../engine/schema/field-types/text.ts';
import { named } from '../../engine/schema/fields.ts';
import type { Catalog } from '../../engine/schema/model.ts';

export const scanPathOf = (barcode: string): string => `/q/${encodeURIComponent(barcode)}`;

/** Extracts the barcode from scanned or typed text. Use it for text that has not been parsed as a field's value. */
export function barcodeIn(text: string, { entities }: Catalog): string {
  return String(parseOperand(storable(text), named(named(entities, 'cylinder').fields, 'barcode')));
}
