import { omit } from 'lodash-es';
import {
  isGranted,
  isObject,
  pageDesigner,
  type Plugin,
  type RequestContext,
  RequestParams,
  type Route,
} from 'qiping/plugin';

const forDesigners: Pick<Route, 'access' | 'permits'> = {
  access: 'signedIn',
  permits({ catalog, caller }) {
    const page = catalog.pages.get(pageDesigner.page);
    return page !== undefined && isGranted(catalog, caller, page);
  },
};

function getRoute(path: string, handle: (context: RequestContext, params: RequestParams) => unknown): Route {
  return {
    ...forDesigners,
    method: 'GET',
    path: pageDesigner.path + path,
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
    path: pageDesigner.path + path,
    idempotency: 'inTransaction',
    // Escaped, a character takes up to six bytes.
    bodyLimit: pageDesigner.limits.characters * 8,
    handle(context) {
      const body = isObject(context.request.body) ? context.request.body : {};
      return handle(context, new RequestParams(omit(body, 'text')), body.text);
    },
  };
}

export default {
  name: 'designer',
  routes: [
    getRoute('', pageDesigner.overview),
    getRoute('/design', pageDesigner.load),
    getRoute('/change', pageDesigner.readChange),
    ...[
      postRoute('/trial', pageDesigner.preview),
      postRoute('/rows', pageDesigner.previewRows),
      postRoute('/file', pageDesigner.buildPatchFile),
    ].map((route): Route => ({ ...route, idempotency: 'ignored' })),
    postRoute('/publish', pageDesigner.publish),
    postRoute('/rollback', pageDesigner.rollBack),
  ],
  screens: [pageDesigner.screen],
} satisfies Plugin;
