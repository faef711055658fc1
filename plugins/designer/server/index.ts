import { omit } from 'lodash-es';
import {
  isGranted,
  isObject,
  type Plugin,
  type RequestContext,
  RequestParams,
  type Route,
} from 'qiping/plugin';
import { DESIGNER, DESIGNER_PAGE, DESIGNER_SCREEN, DRAFT_LIMITS } from '../protocol.ts';
import { loadDesign, buildOverview } from './design.ts';
import { readVersionChange } from './history.ts';
import { buildPatchFile } from './patch-file.ts';
import { previewRows, previewDraft } from './preview.ts';
import { publish, rollBack } from './publish.ts';
import { resolveTarget } from './design-target.ts';

const forDesigners: Pick<Route, 'access' | 'permits'> = {
  access: 'signedIn',
  permits({ catalog, caller }) {
    const page = catalog.pages.get(DESIGNER_PAGE);
    return page !== undefined && isGranted(catalog, caller, page);
  },
};

function getRoute(path: string, handle: (context: RequestContext, params: RequestParams) => unknown): Route {
  return {
    ...forDesigners,
    method: 'GET',
    path: DESIGNER + path,
    handle: (context) => handle(context, context.params),
  };
}

/** The body names the page, and has the draft as `text`. The address is left to the parameters of a preview's list. */
function postRoute(
  path: string,
  handle: (context: RequestContext, params: RequestParams, text: unknown) => unknown,
): Route {
  return {
    ...forDesigners,
    method: 'POST',
    path: DESIGNER + path,
    idempotency: 'inTransaction',
    // Escaped, a character takes up to six bytes.
    bodyLimit: DRAFT_LIMITS.characters * 8,
    handle(context) {
      const body = isObject(context.request.body) ? context.request.body : {};
      return handle(context, new RequestParams(omit(body, 'text')), body.text);
    },
  };
}

export default {
  name: 'designer',
  routes: [
    getRoute('', buildOverview),
    getRoute('/design', (context, params) => loadDesign(resolveTarget(context, params), params)),
    getRoute('/change', (context, params) =>
      readVersionChange(
        resolveTarget(context, params),
        params.count('Number', 1e9) ?? params.requiredId('Number'),
      ),
    ),
    ...[
      postRoute('/trial', (context, params, text) => previewDraft(resolveTarget(context, params), text)),
      postRoute('/rows', (context, params, text) =>
        previewRows(context, resolveTarget(context, params), text),
      ),
      postRoute('/file', (context, params, text) => buildPatchFile(resolveTarget(context, params), text)),
    ].map((route): Route => ({ ...route, idempotency: 'ignored' })),
    postRoute('/publish', publish),
    postRoute('/rollback', rollBack),
  ],
  screens: [DESIGNER_SCREEN],
} satisfies Plugin;
