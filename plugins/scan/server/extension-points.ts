/** What other plugins can add to the page that opens when a cylinder is scanned. */
import { type Context, createExtensionPoint, type EntityRow } from 'qiping/plugin';
import type { PhoneContext, Section } from './phone-page.ts';

/** Builds a section that follows the page's own, for a cylinder that the public may see. */
export type ScanSection = (
  context: Context,
  cylinderId: number,
  station: EntityRow | undefined,
) => Promise<Section>;

/** Returns links, as HTML, for the foot of the page. They are shown for an unknown barcode too. */
export type ScanLinks = (context: PhoneContext, barcode: string) => string[];

export const scanSections = createExtensionPoint<ScanSection>();
export const scanLinks = createExtensionPoint<ScanLinks>();
