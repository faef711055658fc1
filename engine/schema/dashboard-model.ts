/** A linked dashboard. It refers to pages by id, so that administrators' changes to those pages apply to it. */
import type { PanelSpec, ShortcutSpec } from './spec.generated.ts';

export interface Panel extends Omit<PanelSpec, 'after'> {
  name: string;
}

export interface Dashboard {
  title: string;
  /** In seconds. */
  refresh?: number;
  links: ShortcutSpec[];
  panels: Panel[];
}
