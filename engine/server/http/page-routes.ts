/** What the browser needs to draw: the site, pages, the user's views of them, forms and translations. */
import { pagesOf } from '../../schema/access.ts';
import type { Page, Writer } from '../../schema/model.ts';
import { pageSummary } from '../../schema/view/page-view.ts';
import { siteView } from '../../schema/view/site-view.ts';
import { deleteView, personalPageView, saveView } from '../personal-views.ts';
import { formView, validatorModules } from '../write/form.ts';
import { type Call, expectGranted, notFound, presentationOf, type Route } from './call.ts';
import { receivePicture } from './uploads.ts';

function findPage({ catalog, segments }: Call): Page | undefined {
  return catalog.pages.get(`${segments.group}/${segments.page}`);
}

function grantedPage(call: Call, grant?: string): Page {
  const page = findPage(call);
  if (!page) throw notFound(call);
  expectGranted(call, page, grant);
  return page;
}

function grantedForm(call: Call): Writer {
  const page = grantedPage(call, call.segments.action);
  const action = [...page.actions, ...page.rowActions].find(({ name }) => name === call.segments.action);
  if (action?.kind !== 'create' && action?.kind !== 'update') throw notFound(call);
  return { page, action };
}

export const pageRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/site',
    access: 'either',
    handle: (call) => siteView(call, presentationOf(call), call.platform.installation.demo),
  },
  { method: 'GET', path: '/api/locales/en', access: 'either', handle: ({ catalog }) => catalog.locales.en },
  {
    method: 'GET',
    path: '/api/pages',
    access: 'signedIn',
    handle: (call) => pagesOf(call.catalog, call.caller).map((page) => pageSummary(page, call)),
  },
  {
    method: 'GET',
    path: '/api/pages/:group/:page',
    access: (asPublic) => (findPage(asPublic)?.publicRoute ? 'public' : 'signedIn'),
    handle: (call) => personalPageView(call, grantedPage(call)),
  },
  {
    method: 'PUT',
    path: '/api/views/:group/:page',
    access: 'signedIn',
    handle: (call) => saveView(call, grantedPage(call), call.request.body).then(() => ({})),
  },
  {
    method: 'DELETE',
    path: '/api/views/:group/:page',
    access: 'signedIn',
    handle: (call) => deleteView(call, grantedPage(call), call.params.one('Name') ?? '').then(() => ({})),
  },
  {
    method: 'GET',
    path: '/api/forms/:group/:page/:action',
    access: 'signedIn',
    handle(call) {
      const writer = grantedForm(call);
      return formView(call, writer, writer.action.kind === 'update' ? call.params.id('Id') : undefined);
    },
  },
  {
    method: 'POST',
    path: '/api/forms/:group/:page/:action',
    access: 'signedIn',
    handle(call) {
      if (!grantedForm(call).action.inputs.some(({ field }) => field.type === 'file')) throw notFound(call);
      return receivePicture(call);
    },
  },
  {
    method: 'GET',
    path: '/api/validators/:name',
    // A module import carries no token, and the module holds nothing but limits.
    access: 'public',
    handle(call) {
      const code = validatorModules.get(call.segments.name ?? '');
      if (!code) throw notFound(call);
      call.reply.type('text/javascript').header('cache-control', 'public, max-age=31536000, immutable');
      return code;
    },
  },
];
