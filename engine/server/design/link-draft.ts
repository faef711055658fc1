/** Links one page against its region's entities, which are linked already. That is quick enough for every keystroke. */
import { Endpoints } from '../../schema/link/endpoints.ts';
import type { Linker } from '../../schema/link/linker.ts';
import { linkPage } from '../../schema/link/page.ts';
import { Documents } from '../../schema/load/documents.ts';
import type { Layer } from '../../schema/load/layers.ts';
import type { Problem } from '../../schema/load/problem.ts';
import { tryLink } from '../../schema/load/source-location.ts';
import type { Page } from '../../schema/model.ts';
import type { PageSpec } from '../../schema/spec.generated.ts';
import type { DesignTarget } from './design-target.ts';

export interface LinkedDraft {
  page: Page;
  spec: PageSpec;
}

export function linkDraft(
  { schemas, location }: DesignTarget,
  layers: Layer[],
  problems: Problem[],
): LinkedDraft | undefined {
  const context = schemas.pageContext(location.divisionCode);
  // The region's linker outlives the draft, so it must not collect the draft's texts.
  const linker = Object.assign(Object.create(context.linker) as Linker, { texts: new Map() });
  const document = new Documents(layers, problems).find('page', location.page);
  const endpoints = new Endpoints([], schemas.catalog(location.divisionCode).apiPrefixes);
  const page = document && tryLink(() => linkPage({ ...context, linker, endpoints }, document));
  return page && { page, spec: document.spec };
}
