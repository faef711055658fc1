/**
 * A subregion applies its own changes on top of the page. Two edits that are each allowed can merge there into one
 * that is not, as when each relies on a condition that the other removes. So the merged page is checked too.
 */
import type { Schemas } from '../../schema/link/schemas.ts';
import type { Layer } from '../../schema/load/layers.ts';
import type { Problem } from '../../schema/load/problem.ts';
import { isBelow } from '../../schema/region-code.ts';
import { catalogFor } from '../runtime.ts';
import { regionNameOf } from '../settings/regional.ts';
import type { DraftProblem } from '../../schema/design/protocol.ts';
import { checkPrivileges } from './guard.ts';
import { findSourcePages } from './source-pages.ts';
import { linkDraft } from './link-draft.ts';
import type { DesignTarget } from './design-target.ts';

function problemsIn(target: DesignTarget, divisionCode: string, layers: Layer[]): DraftProblem[] {
  const { context, schemas, location } = target;
  const targetThere: DesignTarget = {
    ...target,
    location: { ...location, divisionCode },
    context: { ...context, catalog: catalogFor(context.runtime, divisionCode) },
    layers: schemas.layersOf(divisionCode),
  };
  const problems: Problem[] = [];
  const linked = linkDraft(targetThere, layers, problems);
  // What fails `check` is never served.
  if (!linked || problems.some(({ severity }) => severity === 'error')) return [];
  return checkPrivileges(targetThere, linked, findSourcePages(targetThere, linked.page.list.entity.name)).map(
    ({ pointer, message }) => ({
      pointer: '',
      message: `${regionNameOf(context, divisionCode)} ${pointer}: ${message}`,
    }),
  );
}

/**
 * `next` has the edits as they would be. A subregion's edit may later fail `check` and be skipped, so the page is
 * checked with and without it.
 */
export function guardSubregions(target: DesignTarget, next: Schemas): DraftProblem[] {
  const { divisionCode, page } = target.location;
  const affectsPage = ({ region = '', kind, name }: Layer): boolean =>
    isBelow(region, divisionCode) && (kind === 'template' || (kind === 'page' && name === page));
  return next.regions.flatMap((code) => {
    const layers = next.layersOf(code);
    if (!layers.some(affectsPage)) return [];
    const ofFiles = layers.filter((layer) => !affectsPage(layer) || !next.edits.includes(layer));
    return [layers, ofFiles].flatMap((each) => problemsIn(target, code, each));
  });
}
