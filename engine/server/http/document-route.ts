/** Serves the document that a page's row action opens, as JSON for the screen or as a Word file. */
import { actionRowsCondition, isGranted, isInActionAudience } from '../../schema/access.ts';
import type { DocumentTemplate } from '../../schema/document-model.ts';
import { displayValue } from '../../schema/field-types/index.ts';
import { msg } from '../../schema/messages.ts';
import type { Action, Page } from '../../schema/model.ts';
import { REVEAL } from '../../schema/protocol.ts';
import { DOCUMENTS, type DocumentView, WORD_FILE } from '../../schema/view/document-view.ts';
import { fileNameOf } from '../../schema/view/export-sheet.ts';
import { listVersions, readVersion } from '../documents/issued-documents.ts';
import { resolveDocument } from '../documents/resolve-document.ts';
import type { Snapshot } from '../documents/snapshot.ts';
import { takeSnapshots } from '../documents/take-snapshots.ts';
import { RequestError, rowNotFound } from '../errors.ts';
import { describeDocuments } from '../openapi/documents.ts';
import { withIds } from '../query/query.ts';
import { countRows } from '../query/read.ts';
import {
  assertGranted,
  languageOf,
  notAllowed,
  notFound,
  type RequestContext,
  type Route,
  setAttachmentHeaders,
} from '../request-context.ts';
import { grantedPage } from './granted-page.ts';
import { logReveal } from './reveal.ts';

type DocumentAction = Action & { kind: 'document' };
type Issue = Pick<DocumentView, 'version' | 'versions'>;

function grantedDocument(context: RequestContext): { page: Page; action: DocumentAction } {
  const page = grantedPage(context, context.segments.action);
  const action = page.rowActions.find(({ name }) => name === context.segments.action);
  if (action?.kind !== 'document') throw notFound(context);
  if (!isInActionAudience(action, context.caller)) throw notAllowed(context);
  return { page, action };
}

/** The version that was asked for, or else the latest, or else the row as it is now. */
async function findSnapshot(
  context: RequestContext,
  { list: { entity } }: Page,
  template: DocumentTemplate,
  rowId: number,
): Promise<Issue & { snapshot: Snapshot }> {
  const key = { entity: entity.name, rowId, name: template.name };
  const versions = await listVersions(context, key);
  const version = context.params.count('Version', 1e9) ?? versions.at(-1)?.version;
  const [snapshot] = version
    ? [await readVersion(context, key, version)]
    : await takeSnapshots(context, entity, template, [rowId]);
  if (!snapshot)
    throw version ? new RequestError('notFound', msg('没有第 {version} 版', { version })) : rowNotFound();
  return { snapshot, version, versions };
}

function issueTexts(
  { t }: RequestContext,
  { issuedOn }: DocumentTemplate,
  { version, versions }: Issue,
): Pick<DocumentView, 'warning' | 'issueNote'> {
  if (!version) return { warning: issuedOn.length > 0 ? t('草稿，尚未签发') : undefined };
  const latest = versions.at(-1)?.version ?? version;
  const time = displayValue(versions.find((each) => each.version === version)?.issuedAt, { type: 'instant' });
  return {
    warning: version < latest ? t('此版本已被第 {latest} 版取代', { latest }) : undefined,
    issueNote: t('第 {version} 版，{time} 签发', { version, time }),
  };
}

async function readDocument(context: RequestContext): Promise<DocumentView> {
  const { catalog, caller, params, request } = context;
  const { page, action } = grantedDocument(context);
  const { entity } = page.list;
  params.rejectUnknown(['Id', 'Version', 'Format', 'Reveal']);
  const [id, isRevealed] = [params.requiredId('Id'), params.flag('Reveal')];
  if (isRevealed) assertGranted(context, page, REVEAL);
  const row = { entity, where: withIds(entity, [id], actionRowsCondition(page, action)), select: {} };
  if ((await countRows(context, row)) === 0) throw rowNotFound();

  const { snapshot, ...issue } = await findSnapshot(context, page, action.template, id);
  const { personalTitles, ...content } = await resolveDocument(context, snapshot, {
    language: languageOf(request),
    isRevealed,
    origin: `${request.protocol}://${request.host}`,
  });
  if (isRevealed) await logReveal(context, entity, id, page.title, personalTitles);
  return {
    ...content,
    ...issue,
    ...issueTexts(context, action.template, issue),
    isRevealable: personalTitles.length > 0 && isGranted(catalog, caller, page, REVEAL),
  };
}

export const documentRoute: Route = {
  method: 'GET',
  path: `${DOCUMENTS}/:group/:page/:action`,
  access: 'signedIn',
  describe: describeDocuments,
  async handle(context) {
    const format = context.params.choice('Format', ['docx']);
    // The statements share one view of the database, so that a total agrees with its lines.
    const document = await context.db
      .transaction()
      .setIsolationLevel('repeatable read')
      .execute((db) => readDocument({ ...context, db }));
    if (!format) return document;
    const { writeWordFile } = await import('../documents/word-file.ts');
    const file = await writeWordFile(document);
    setAttachmentHeaders(context, WORD_FILE, fileNameOf(document.title, 'docx'), 'document.docx');
    return file;
  },
};
