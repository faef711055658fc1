/** The routes from which the browser gets the site, pages, personal views, forms and translations. */
import { map } from 'lodash-es';
import { isMeantFor, pagesOf } from '../../schema/access.ts';
import { allOf } from '../../schema/conditions.ts';
import { isFile } from '../../schema/field-types/index.ts';
import type { MenuEntry, Page, Writer } from '../../schema/model.ts';
import { pageSummary, waitingOn } from '../../schema/view/page-view.ts';
import { menuOf, siteView } from '../../schema/view/site-view.ts';
import type { WaitingCount } from '../../schema/view/views.ts';
import { validatorModule } from '../form-validators.ts';
import { deleteView, personalPageView, saveView } from '../personal-views.ts';
import { countRows } from '../query/read.ts';
import { formView } from '../write/form.ts';
import { type Call, expectGranted, notAllowed, notFound, presentationOf, type Route } from './call.ts';
import { dashboardRoute } from './dashboards.ts';
import { receiveFile } from './uploads.ts';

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
  if (!isMeantFor(action, call.caller)) throw notAllowed(call);
  return { page, action };
}

const pagesIn = (entries: MenuEntry[]): Page[] =>
  entries.flatMap(({ page, children }) => page ?? pagesIn(children));

/** Counts the rows that wait for the caller's action, page by page in menu order. */
async function countWaiting(call: Call): Promise<WaitingCount[]> {
  const counts: WaitingCount[] = [];
  for (const page of pagesIn(menuOf(call))) {
    const { entity, where } = page.list;
    const waiting = waitingOn(page, call);
    const count = waiting && (await countRows(call, { entity, where: allOf(where, waiting), select: {} }));
    if (count) counts.push({ id: page.id, title: call.t(page.title), count });
  }
  return counts;
}

export const pageRoutes: Route[] = [
  dashboardRoute,
  { method: 'GET', path: '/api/waiting', access: 'signedIn', handle: countWaiting },
  {
    method: 'GET',
    path: '/api/site',
    access: 'either',
    handle: (call) => ({
      ...siteView(call, presentationOf(call), call.platform.installation.demo),
      isWatched: call.platform.isWatched,
    }),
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
      return writer.action.kind === 'update'
        ? formView(call, writer, call.params.id('Id'))
        : formView(call, writer, undefined, call.params);
    },
  },
  {
    method: 'POST',
    path: '/api/forms/:group/:page/:action',
    access: 'signedIn',
    handle(call) {
      const asked = call.params.one('Field');
      const fields = map(grantedForm(call).action.inputs, 'field').filter(
        (field) => isFile(field) && field.name === (asked ?? field.name),
      );
      if (fields.length === 0) throw notFound(call);
      return receiveFile(call, fields);
    },
  },
  {
    method: 'GET',
    path: '/api/validators/:name',
    // A module import cannot send a token, and the module contains only validation rules.
    access: 'public',
    async handle(call) {
      const code = await validatorModule(call.db, call.segments.name ?? '');
      if (!code) throw notFound(call);
      call.reply.type('text/javascript').header('cache-control', 'public, max-age=31536000, immutable');
      return code;
    },
  },
];
