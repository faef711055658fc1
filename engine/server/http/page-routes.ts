/** The routes from which the browser gets the site, pages, personal views, forms and translations. */
import { map } from 'lodash-es';
import { isInActionAudience, grantedPages } from '../../schema/access.ts';
import { allOf } from '../../schema/conditions.ts';
import { isFile } from '../../schema/field-types/index.ts';
import { isObject } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import { allInputs } from '../../schema/lines.ts';
import type { MenuEntry, Page, WriteEndpoint } from '../../schema/model.ts';
import { pageSummary, waitingCondition } from '../../schema/view/page-view.ts';
import { menuOf, siteView } from '../../schema/view/site-view.ts';
import type { WaitingCount } from '../../schema/view/views.ts';
import { computeFormFormulas } from '../write/form-formulas.ts';
import { validatorModule } from '../write/form-validators.ts';
import { deleteView, personalPageView, saveView } from '../write/personal-views.ts';
import { countRows } from '../query/read.ts';
import { readPastedText } from '../import/paste.ts';
import { buildFormView } from '../write/form-view.ts';
import { visibleTables } from '../write/form.ts';
import { type RequestContext, notAllowed, notFound, brandingOf, type Route } from '../request-context.ts';
import { dashboardRoute } from './dashboards.ts';
import { documentRoute } from './document-route.ts';
import { findPage, grantedPage } from './granted-page.ts';
import { receiveFile } from './uploads.ts';

function grantedForm(context: RequestContext): WriteEndpoint {
  const page = grantedPage(context, context.segments.action);
  const action = [...page.actions, ...page.rowActions].find(({ name }) => name === context.segments.action);
  if (action?.kind !== 'create' && action?.kind !== 'update') throw notFound(context);
  if (!isInActionAudience(action, context.caller)) throw notAllowed(context);
  return { page, action };
}

const pagesIn = (entries: MenuEntry[]): Page[] =>
  entries.flatMap(({ page, children }) => page ?? pagesIn(children));

/** Counts the rows that wait for the caller's action, page by page in menu order. */
async function countWaiting(context: RequestContext): Promise<WaitingCount[]> {
  const counts: WaitingCount[] = [];
  for (const page of pagesIn(menuOf(context))) {
    const { entity, where } = page.list;
    const waiting = waitingCondition(page, context);
    const count = waiting && (await countRows(context, { entity, where: allOf(where, waiting), select: {} }));
    if (count) counts.push({ id: page.id, title: context.t(page.title), count });
  }
  return counts;
}

export const pageRoutes: Route[] = [
  dashboardRoute,
  documentRoute,
  { method: 'GET', path: '/api/waiting', access: 'signedIn', handle: countWaiting },
  {
    method: 'GET',
    path: '/api/site',
    access: 'either',
    handle: (context) => ({
      ...siteView(context, brandingOf(context), context.runtime.installation.demo),
      isWatched: context.runtime.isWatched,
      plugins: context.runtime.registry.plugins.map(({ name, hasWebEntry }) => ({ name, hasWebEntry })),
    }),
  },
  {
    method: 'GET',
    path: '/api/locales/:language',
    access: 'either',
    handle(context) {
      const { languages, locales } = context.catalog;
      const language = languages.find(
        (tag) => tag.toLowerCase() === context.segments.language?.toLowerCase(),
      );
      if (!language) throw notFound(context);
      return locales[language];
    },
  },
  {
    method: 'GET',
    path: '/api/pages',
    access: 'signedIn',
    handle: (context) =>
      grantedPages(context.catalog, context.caller).map((page) => pageSummary(page, context)),
  },
  {
    method: 'GET',
    path: '/api/pages/:group/:page',
    access: (asPublic) => (findPage(asPublic)?.publicRoute ? 'public' : 'signedIn'),
    handle: (context) => personalPageView(context, grantedPage(context)),
  },
  {
    method: 'PUT',
    path: '/api/views/:group/:page',
    access: 'signedIn',
    handle: (context) => saveView(context, grantedPage(context), context.request.body).then(() => ({})),
  },
  {
    method: 'DELETE',
    path: '/api/views/:group/:page',
    access: 'signedIn',
    handle: (context) =>
      deleteView(context, grantedPage(context), context.params.one('Name') ?? '').then(() => ({})),
  },
  {
    method: 'GET',
    path: '/api/forms/:group/:page/:action',
    access: 'signedIn',
    handle(context) {
      const writer = grantedForm(context);
      return writer.action.kind === 'update'
        ? buildFormView(context, writer, context.params.id('Id'))
        : buildFormView(context, writer, undefined, context.params);
    },
  },
  {
    method: 'POST',
    path: '/api/forms/:group/:page/:action',
    access: 'signedIn',
    handle(context) {
      const fieldName = context.params.one('Field');
      const fields = map(allInputs(grantedForm(context).action), 'field').filter(
        (field) => isFile(field) && field.name === (fieldName ?? field.name),
      );
      if (fields.length === 0) throw notFound(context);
      return receiveFile(context, fields);
    },
  },
  {
    method: 'POST',
    path: '/api/formulas/:group/:page/:action',
    idempotency: 'ignored',
    access: 'signedIn',
    handle: (context) => computeFormFormulas(context, grantedForm(context), context.request.body),
  },
  {
    method: 'POST',
    path: '/api/forms/:group/:page/:action/:table',
    idempotency: 'ignored',
    access: 'signedIn',
    handle(context) {
      const tables = visibleTables(grantedForm(context).action, context.caller);
      const table = tables.find(({ field }) => field.name === context.segments.table);
      if (!table) throw notFound(context);
      const { body } = context.request;
      const text = isObject(body) ? body.text : undefined;
      if (typeof text !== 'string')
        throw new RequestError('badRequest', msg('缺少参数 {name}', { name: 'text' }));
      return readPastedText(context, table, text, context.params.one('Column'));
    },
  },
  {
    method: 'GET',
    path: '/api/validators/:name',
    // A module import cannot send a token, and the module contains only validation rules.
    access: 'public',
    async handle(context) {
      const code = await validatorModule(context.db, context.segments.name ?? '');
      if (!code) throw notFound(context);
      context.reply.type('text/javascript').header('cache-control', 'public, max-age=31536000, immutable');
      return code;
    },
  },
];
