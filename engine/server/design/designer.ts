/** Designing pages in the browser: what the designer's routes do. Each names its page by DivisionCode and Page. */
import type { Params } from '../params.ts';
import type { RequestContext } from '../request-context.ts';
import type { Context } from '../runtime.ts';
import { DESIGNER, DESIGNER_PAGE, DESIGNER_SCREEN, DRAFT_LIMITS } from '../../schema/design/protocol.ts';
import { resolveTarget } from './design-target.ts';
import { buildOverview, loadDesign } from './design.ts';
import { readVersionChange } from './history.ts';
import { buildPatchFile } from './patch-file.ts';
import { previewDraft, previewRows } from './preview.ts';
import { publish, rollBack } from './publish.ts';

/** Every step checks that the caller may design the page, and that a draft gives nobody more than its author has. */
export const pageDesigner = {
  path: DESIGNER,
  page: DESIGNER_PAGE,
  screen: DESIGNER_SCREEN,
  limits: DRAFT_LIMITS,
  overview: buildOverview,
  load: (context: Context, params: Params) => loadDesign(resolveTarget(context, params), params),
  readChange: (context: Context, params: Params) =>
    readVersionChange(
      resolveTarget(context, params),
      params.count('Number', 1e9) ?? params.requiredId('Number'),
    ),
  preview: (context: Context, params: Params, text: unknown) =>
    previewDraft(resolveTarget(context, params), text),
  previewRows: (context: RequestContext, params: Params, text: unknown) =>
    previewRows(context, resolveTarget(context, params), text),
  buildPatchFile: (context: Context, params: Params, text: unknown) =>
    buildPatchFile(resolveTarget(context, params), text),
  publish,
  rollBack,
};
