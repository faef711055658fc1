/** What other plugins can add to the page that opens when a cylinder is scanned. */
import type { Row } from '../../../engine/schema/json.ts';
import { createExtensionPoint } from '../../../engine/server/extension-point.ts';
import type { Context } from '../../../engine/server/runtime.ts';
import type { PhoneContext, Section } from './phone-page.ts';

/** Builds a section that follows the page's own, for a cylinder that the public may see. */
export type ScanSection = (
  context: Context,
  cylinderId: number,
  station: Row | undefined,
) => Promise<Section>;

/** Returns links, as HTML, for the foot of the page. They are shown for an unknown barcode too. */
export type ScanLinks = (context: PhoneContext, barcode: string) => string[];

export const scanSections = createExtensionPoint<ScanSection>();
export const scanLinks = createExtensionPoint<ScanLinks>();
