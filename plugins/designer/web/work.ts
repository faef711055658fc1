/** What is open in the designer. The address belongs to the preview's list, so the tab keeps this across a reload. */
import type { Design, PageLocation } from 'qiping/web';

export interface Opening extends PageLocation {
  /** For a new page: what it starts from. */
  entity?: string;
  kind?: 'list' | 'report';
}

export interface Work extends Opening {
  /** What has been typed, and the version that it began with. */
  unsaved?: { text: string } & Pick<Design, 'basis' | 'current'>;
}

const KEY = 'designer';

export const keptWork = {
  get: (): Work | undefined =>
    (JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as Work | null) ?? undefined,
  set: (work: Work | undefined): void => sessionStorage.setItem(KEY, JSON.stringify(work ?? null)),
};
