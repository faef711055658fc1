import type { ReactNode } from 'react';
import { Shell } from 'qiping/web';

/** The switchboard is a page like any other. The specification gives it an address of its own too. */
export default function MenuCompare(): ReactNode {
  return <Shell pageId="Setting/MenuCompare" />;
}
