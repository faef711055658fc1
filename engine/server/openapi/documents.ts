/** Describes the route that serves documents. */
import { isGranted } from '../../schema/access.ts';
import type { Properties, Schema } from '../../schema/openapi.ts';
import { DOCUMENTS, WORD_FILE } from '../../schema/view/document-view.ts';
import { grantedActions } from '../../schema/view/page-view.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import type { RouteDescription } from '../request-context.ts';
import { BOOLEAN, INTEGER, listOf, objectOf, oneOf, TEXT } from './json-schemas.ts';

const ENTRY = objectOf({ title: TEXT, text: TEXT });

const BLOCKS: Record<string, Properties> = {
  heading: { text: TEXT, level: oneOf([1, 2, 3]) },
  text: { text: TEXT, align: oneOf(['left', 'center', 'right']) },
  fields: { rows: listOf(listOf(ENTRY)) },
  lines: {
    columns: listOf(objectOf({ title: TEXT, align: oneOf(['left', 'right']), percent: { type: 'number' } })),
    rows: listOf(listOf(TEXT)),
  },
  totals: { entries: listOf(ENTRY) },
  qr: { picture: TEXT, caption: TEXT },
  signatures: { signatures: listOf(objectOf({ title: TEXT, caption: TEXT }, { picture: TEXT })) },
};

const DOCUMENT: Schema = objectOf(
  {
    title: TEXT,
    blocks: listOf({
      anyOf: Object.entries(BLOCKS).map(([kind, properties]) =>
        objectOf({ kind: oneOf([kind]), ...properties }),
      ),
    }),
    versions: listOf(objectOf({ version: INTEGER, issuedAt: { ...TEXT, format: 'date-time' } })),
    isRevealable: BOOLEAN,
  },
  { warning: TEXT, issueNote: TEXT, version: INTEGER },
);

/** The documents that the caller may open, as a Markdown list. */
function listDocuments(context: ViewContext): string {
  const { catalog, caller, t } = context;
  return [...catalog.pages.values()]
    .filter((page) => isGranted(catalog, caller, page))
    .flatMap((page) =>
      grantedActions(page, page.rowActions, context)
        .filter(({ kind }) => kind === 'document')
        .map(({ name, title }) => `- \`${DOCUMENTS}/${page.id}/${name}\`: ${t(page.title)} · ${t(title)}`),
    )
    .join('\n');
}

export function describeDocuments(context: ViewContext): RouteDescription {
  const { t } = context;
  const positive = { ...INTEGER, minimum: 1 };
  return {
    tag: t('单据'),
    summary: t('读取一条记录的单据'),
    description: listDocuments(context) || undefined,
    query: objectOf(
      { Id: positive },
      {
        Version: { title: t('已签发的版本，默认为最新的'), ...positive },
        Format: { title: t('改为下载 Word 文件'), ...oneOf(['docx']) },
        Reveal: { title: t('个人信息不打码，并记入日志'), ...BOOLEAN },
      },
    ),
    replies: [DOCUMENT],
    files: [WORD_FILE],
  };
}
