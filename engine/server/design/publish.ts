import { sql } from 'kysely';
import { differenceBy, find, has, isEmpty, omit, partition, union, without } from 'lodash-es';
import { MANAGER } from '../../schema/caller.ts';
import { findSchemaErrors, type PageEdit, pageEditLayer } from '../../schema/configure/published.ts';
import { grantableOn } from '../../schema/link/role.ts';
import { msg } from '../../schema/messages.ts';
import { isBelow, NO_REGION } from '../../schema/region-code.ts';
import { toStoredText } from '../../schema/translations.ts';
import { runInTransaction, writeAuditLog } from '../audit-log.ts';
import { EDIT_TABLES, PAGE_EDITS } from '../configuration.ts';
import { RequestError } from '../errors.ts';
import { saveReply } from '../idempotency/record.ts';
import type { Params } from '../params.ts';
import { replaceRecords } from '../records.ts';
import type { Context } from '../runtime.ts';
import { regionNameOf } from '../settings/regional.ts';
import { jsonText } from '../../schema/design/json-text.ts';
import { DESIGNER_PAGE, DRAFT_LIMITS, type PublishReply } from '../../schema/design/protocol.ts';
import { guardSubregions } from './guard-subregions.ts';
import { readHistory, readPageVersion, VERSIONS } from './history.ts';
import { requireValidDraft, type ValidDraft, toRequestError } from './validate-draft.ts';
import { computeBasis, type DesignTarget, resolveTarget } from './design-target.ts';

const AUDIT_ACTIONS = { publish: '发布', rollback: '回滚' };

/**
 * Runs the whole of `check`, which also finds effects on other pages. A subregion's edit cannot block one from above.
 */
function assertPassesCheck(target: DesignTarget, edit: PageEdit | undefined): void {
  const { schemas, location, context } = target;
  const { divisionCode, page } = location;
  const [below, others] = partition(
    schemas.edits.filter(({ region = NO_REGION, name }) => region !== divisionCode || name !== page),
    ({ region = '' }) => isBelow(region, divisionCode),
  );
  const own = edit && pageEditLayer(edit);
  const edits = own ? [...others, own] : others;
  const faults = findSchemaErrors(schemas.withEdits(edits)).map(({ file, pointer, message }) =>
    file === own?.file ? { pointer, message } : { pointer: '', message: `${file}#${pointer}: ${message}` },
  );
  if (faults.length > 0) throw toRequestError({ faults });
  const escalations =
    context.caller.kind === MANAGER ? [] : guardSubregions(target, schemas.withEdits([...edits, ...below]));
  if (escalations.length > 0) throw toRequestError({ faults: escalations, isForbidden: true });
}

/** Roles grant a page by its name, which a page that is made later may take. */
async function revokeAll({ context: { db, runtime }, location }: DesignTarget): Promise<void> {
  for (const role of runtime.configuration.edits.roles.filter(({ designedPages }) =>
    designedPages.includes(location.page),
  ))
    await replaceRecords(db, EDIT_TABLES.roles, { name: role.name }, [
      {
        ...role,
        pages: omit(role.pages, location.page),
        designedPages: without(role.designedPages, location.page),
      },
    ]);
}

/** A new page is granted only to its author's role, which already has everything that the page gives. */
async function grantToAuthor({ context }: DesignTarget, { page }: ValidDraft): Promise<void> {
  const { db, caller, runtime } = context;
  const { roles } = runtime.configuration.edits;
  if (caller.kind === MANAGER) return;
  const existing = context.catalog.pages.get(page.id);
  const held = context.catalog.roles.get(caller.role)?.grants.get(page.id);
  const grants = grantableOn(page).filter(
    (name) => !existing || !grantableOn(existing).includes(name) || held?.has(name),
  );
  const stored = find(roles, { name: caller.role });
  await replaceRecords(db, EDIT_TABLES.roles, { name: caller.role }, [
    {
      isValid: true,
      ...stored,
      pages: { ...stored?.pages, [page.id]: grants },
      designedPages: union(stored?.designedPages, [page.id]),
    },
  ]);
}

async function saveVersion(
  target: DesignTarget,
  params: Params,
  kind: keyof typeof AUDIT_ACTIONS,
  text: unknown,
): Promise<number> {
  const { context, location, stored, current, base } = target;
  const { db, caller, now } = context;
  const [latest] = await readHistory(target);
  if (params.required('Basis') !== computeBasis(target, latest?.number ?? 0))
    throw new RequestError('conflict', msg('您打开之后，这个页面已被他人修改。请先合并最新的版本，再发布'));
  const note = params.one('Note') ?? '';
  if (note.length > DRAFT_LIMITS.note || /[\p{Cc}\p{Cs}]/u.test(note))
    throw new RequestError(
      'badRequest',
      msg('说明应是不超过 {limit} 个字的一行文字', { limit: DRAFT_LIMITS.note }),
    );

  const number = (latest?.number ?? 0) + 1;
  // Rolling back to before the page was created leaves no page to validate.
  const accepted = kind === 'rollback' && text === '' ? undefined : requireValidDraft(target, text);
  const patch = isEmpty(accepted?.patch) ? undefined : accepted?.patch;
  if (JSON.stringify(patch) === JSON.stringify(stored?.patch))
    throw new RequestError('badRequest', msg('页面没有改动'));
  assertPassesCheck(target, patch && { ...location, number, patch });

  const title = toStoredText(
    context.catalog,
    String(accepted?.draft.title ?? current?.title ?? location.page),
  );
  const version = {
    ...location,
    number,
    title,
    deed: toStoredText(context.catalog, AUDIT_ACTIONS[kind]),
    note,
    time: now,
    userName: caller.name,
  };
  await replaceRecords(db, PAGE_EDITS, location, patch ? [{ number, patch }] : []);
  await replaceRecords(db, VERSIONS, { ...location, number }, [{ ...version, login: caller.login, patch }]);
  const wasMadeHere = has(stored?.patch, 'source.entity');
  if (!base ? !(stored && accepted) : wasMadeHere) await revokeAll(target);
  if (accepted && !base) await grantToAuthor(target, accepted);
  await writeAuditLog(context, [
    {
      action: `${DESIGNER_PAGE}/${kind}`,
      pageTitle: '报表设计',
      auditAction: AUDIT_ACTIONS[kind],
      label: `${regionNameOf(context, location.divisionCode)} ${title} (${location.page})`,
      changes: [{ name: '版本', value: `${number} ${note}`.trim() }],
      before: stored?.patch,
      after: patch,
    },
  ]);
  return number;
}

async function commit(
  caller: Context,
  params: Params,
  kind: keyof typeof AUDIT_ACTIONS,
  textFor: (target: DesignTarget) => unknown,
): Promise<PublishReply> {
  const { configuration } = caller.runtime;
  const before = configuration.published.skipped;
  const number = await runInTransaction(caller, async (context) => {
    // Every change of the configuration locks this row, so the draft is validated against the current state.
    await sql`select from qiping.revision for update`.execute(context.db);
    await configuration.refresh(context.db);
    const target = resolveTarget(context, params);
    const stored = await saveVersion(target, params, kind, await textFor(target));
    await saveReply<PublishReply>({ number: stored, warnings: [] }, context);
    return stored;
  });
  await configuration.refresh(caller.db);
  const lost = differenceBy(configuration.published.skipped, before, ({ edit }) => pageEditLayer(edit).file);
  const warnings = lost.map(({ edit: { divisionCode, page } }) =>
    caller.t('{region}对 {page} 的修改与此版本不符，已不再生效', {
      region: regionNameOf(caller, divisionCode),
      page,
    }),
  );
  return { number, warnings };
}

export function publish(context: Context, params: Params, text: unknown): Promise<PublishReply> {
  return commit(context, params, 'publish', () => text);
}

/** Publishes an earlier version again, under the same checks, so that the history only grows. */
export function rollBack(context: Context, params: Params): Promise<PublishReply> {
  const number = params.required('Number') === '0' ? 0 : (params.count('Number', 1e9) ?? 0);
  return commit(context, params, 'rollback', async (target) =>
    jsonText(await readPageVersion(target, number)),
  );
}
