/** Previews a draft with the engine's ordinary code, as its author, in a temporary catalog that contains it. */
import { map } from 'lodash-es';
import { holdsGrant } from '../../schema/access.ts';
import { configure } from '../../schema/configure/configure.ts';
import { getOrThrow } from '../../schema/fields.ts';
import { grantableOn } from '../../schema/link/role.ts';
import { msg } from '../../schema/messages.ts';
import type { Page } from '../../schema/model.ts';
import { REVEAL } from '../../schema/protocol.ts';
import { pageView } from '../../schema/view/page-view.ts';
import { RequestError } from '../errors.ts';
import { handleRead } from '../http/readers.ts';
import type { RequestContext } from '../request-context.ts';
import type { Context } from '../runtime.ts';
import { PREVIEW_ROWS, type DraftPreview } from '../../schema/design/protocol.ts';
import { requireValidDraft, validateDraft } from './validate-draft.ts';
import type { DesignTarget } from './design-target.ts';

function contextWith({ context, schemas, location }: DesignTarget, page: Page): Context {
  const { catalog, caller, runtime } = context;
  const linked = schemas.catalog(location.divisionCode);
  const pages = new Map(linked.pages).set(page.id, page);
  const existing = catalog.pages.get(page.id);
  const withheld = existing
    ? grantableOn(existing).filter((grant) => !holdsGrant(catalog, caller, existing, grant))
    : [];
  const granted = grantableOn(page).filter((grant) => grant !== REVEAL && !withheld.includes(grant));
  return {
    ...context,
    catalog: configure({ ...linked, pages }, runtime.configuration.edits, location.divisionCode),
    caller: { ...caller, grants: new Map([[page.id, new Set(granted)]]) },
  };
}

export function previewDraft(target: DesignTarget, text: unknown): DraftPreview {
  const { faults, offers, accepted } = validateDraft(target, text);
  if (!accepted) return { faults, offers };
  const context = contextWith(target, accepted.page);
  const view = pageView(getOrThrow(context.catalog.pages, accepted.page.id), context);
  const columns = map(view.columns, (column) => ({ ...column, revealable: undefined }));
  return { faults, offers, view: { ...view, columns, url: PREVIEW_ROWS, refresh: undefined } };
}

export function previewRows(context: RequestContext, target: DesignTarget, text: unknown): unknown {
  if (context.params.flag('isExport') || context.params.one('RevealRow'))
    throw new RequestError('forbidden', msg('预览只能查看，发布后才能使用此功能'));
  const { page } = requireValidDraft(target, text);
  return handleRead({ ...context, ...contextWith(target, page) }, { kind: 'page', page });
}
