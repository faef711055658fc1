/** Validates a draft before it is previewed, downloaded or published. */
import { isEqual, reject, uniqWith } from 'lodash-es';
import { pageEditLayer } from '../../schema/configure/published.ts';
import type { JsonObject } from '../../schema/json.ts';
import type { Problem } from '../../schema/load/problem.ts';
import { msg } from '../../schema/messages.ts';
import type { Page } from '../../schema/model.ts';
import { RequestError } from '../errors.ts';
import { patchBetween } from '../../schema/design/page-patch.ts';
import type { DraftProblem, AvailableAction } from '../../schema/design/protocol.ts';
import { checkPrivileges } from './guard.ts';
import { findSourcePages, listAvailableActions } from './source-pages.ts';
import { linkDraft } from './link-draft.ts';
import { parseDraft } from './read-draft.ts';
import type { DesignTarget } from './design-target.ts';

export interface ValidDraft {
  draft: JsonObject;
  patch: JsonObject;
  page: Page;
}

export interface DraftResult {
  faults: DraftProblem[];
  /** The draft is valid, but would give more than its author has. */
  isForbidden?: boolean;
  offers?: AvailableAction[];
  accepted?: ValidDraft;
}

export function validateDraft(target: DesignTarget, text: unknown): DraftResult {
  const { draft, faults: unreadable } = parseDraft(target, text);
  if (!draft) return { faults: unreadable };
  const patch = patchBetween(target.base ?? {}, draft);
  const layer = pageEditLayer({ ...target.location, number: 0, patch });
  const problems: Problem[] = [];
  const linked = linkDraft(target, [...target.layers, layer], problems);
  const found = problems
    .filter(({ severity, file }) => severity === 'error' || file === layer.file)
    .map(({ pointer, message, severity }): DraftProblem => ({
      pointer,
      message,
      isWarning: severity === 'warning',
    }));
  if (!linked || found.some(({ isWarning }) => !isWarning)) return { faults: uniqWith(found, isEqual) };

  const sourcePages = findSourcePages(target, linked.page.list.entity.name);
  const refused = uniqWith(checkPrivileges(target, linked, sourcePages), isEqual);
  const offers = listAvailableActions(target, sourcePages, linked.spec);
  return refused.length > 0
    ? { faults: refused, isForbidden: true, offers }
    : { faults: found, offers, accepted: { draft, patch, page: linked.page } };
}

export function toRequestError({ faults, isForbidden }: DraftResult): RequestError {
  const errors = reject(faults, 'isWarning');
  const cause = `${errors[0]?.pointer ?? ''} ${errors[0]?.message ?? ''}`.trim();
  return new RequestError(
    isForbidden ? 'forbidden' : 'invalid',
    msg('页面没有通过检查：{cause}', { cause }),
    {
      problems: errors.map(({ pointer, message }) => ({ field: pointer, Message: message })),
    },
  );
}

export function requireValidDraft(target: DesignTarget, text: unknown): ValidDraft {
  const result = validateDraft(target, text);
  if (!result.accepted) throw toRequestError(result);
  return result.accepted;
}
