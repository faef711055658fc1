import type { ReactNode } from 'react';
import { Shell } from 'qiping/web';

/** MenuCompare is an ordinary page, but the specification also gives it this top-level URL. */
export default function MenuCompare(): ReactNode {
  return <Shell pageId="Setting/MenuCompare" />;
}
