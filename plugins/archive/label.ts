/** A label's QR code holds the URL of the cylinder's public page, so a scanner types that URL and not the barcode. */
import { type Catalog, getOrThrow, parseOperand, stripUnstorable } from 'qiping/plugin';

export const buildScanPath = (barcode: string): string => `/q/${encodeURIComponent(barcode)}`;

/** Extracts the barcode from scanned or typed text. Use it for text that has not been parsed as a field's value. */
export function parseBarcode(text: string, { entities }: Catalog): string {
  return String(
    parseOperand(stripUnstorable(text), getOrThrow(getOrThrow(entities, 'cylinder').fields, 'barcode')),
  );
}
