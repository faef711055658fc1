/** Links one page against its region's entities, which are linked already. That is quick enough for every keystroke. */
import {
  Documents,
  Endpoints,
  type Layer,
  type Linker,
  linkPage,
  type Page,
  type PageSpec,
  type Problem,
  tryLink,
} from 'qiping/plugin';
import type { DesignTarget } from './design-target.ts';

export interface LinkedDraft {
  page: Page;
  spec: PageSpec;
}

export function linkDraft(
  { schemas, location: place }: DesignTarget,
  layers: Layer[],
  problems: Problem[],
): LinkedDraft | undefined {
  const context = schemas.pageContext(place.divisionCode);
  // The region's linker outlives the draft, so it must not collect the draft's texts.
  const linker = Object.assign(Object.create(context.linker) as Linker, { texts: new Map() });
  const document = new Documents(layers, problems).find('page', place.page);
  const page =
    document && tryLink(() => linkPage({ ...context, linker, endpoints: new Endpoints([]) }, document));
  return page && { page, spec: document.spec };
}
