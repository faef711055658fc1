/** Names and limits of the HTTP API that the checker, the server and the browser share. */
import type { Scalar, Values } from './json.ts';
import type { Language, Locale } from './languages.ts';
import type { TimeZone } from './time-zone.ts';

export const LIST_PARAMS = [
  'PageIndex',
  'CountPerPage',
  'SortField',
  'SortOrder',
  'isExport',
  'ExtraFields',
  'FileRow',
  'FileColumn',
  'Open',
  'RevealRow',
  'SavedView',
];
/** The parameters that name one of a report's cells. */
export const DRILL_PARAMS = ['DrillColumn', 'DrillRow', 'DrillPivot'];
/** The parameter that makes each row behind a cell say whether its detail can be opened. */
export const WITH_ROW_ACTIONS = 'WithRowActions';
/** The name of that action among a row's `rowActions`. */
export const DRILL_DETAIL = 'detail';
export const REPORT_PARAMS = [...DRILL_PARAMS, WITH_ROW_ACTIONS, 'Without'];
/** The most values that a pivot spreads across its columns. */
export const MAX_PIVOT_COLUMNS = 100;
/** A report that spans more periods than this gets no rows for the empty ones. */
export const MAX_PERIOD_ROWS = 1000;
/** URL parameters of a report: the column that a link highlights, and the open tab. */
export const [FOCUS, TAB] = ['summaryColKey', 'tabName'];
export const MAX_PAGE_SIZE = 500;
/** How far the public may page through a list, and how much of it they may export. */
export const MAX_PUBLIC_ROWS = 10_000;

/** The grant that allows a page's export. */
export const EXPORT = 'export';

/** The grant that allows unmasking a page's personal details. */
export const REVEAL = 'reveal';

/** Background requests carry this header, so that they do not keep the session alive. */
export const POLLING_HEADER = 'x-polling';

/** Every reply names the configuration's revision, so that a browser knows when its menu is out of date. */
export const REVISION_HEADER = 'x-revision';

/** On a reply: in how many seconds the session ends if it stays idle. */
export const SESSION_SECONDS_HEADER = 'x-session-seconds';

/** Identifies a write, so that a retry does not run it twice. */
export const IDEMPOTENCY_HEADER = 'Idempotency-Key';
/** How long a key is remembered. */
export const IDEMPOTENCY_DAYS = 7;

/** Where a server that watches its schema files announces their changes. */
export const WATCH_PATH = '/schema-events';

/** The client limit is lower because the browser builds the file in memory. */
export const EXPORT_LIMITS = { server: 10_000_000, client: 100_000, public: MAX_PUBLIC_ROWS };

export const UPLOAD_LIMITS = { megabytes: 20, rows: 200_000, unpackedMegabytes: 256 };

/** The parameter that runs an export or an import as a background job. */
export const BACKGROUND = 'isBackground';
export const JOBS = '/api/jobs';
/** The page that lists jobs. */
export const JOBS_PAGE = 'Setting/Jobs';
/** Limits for each user: active jobs, finished jobs that are kept, and the days for which they are kept. */
export const JOB_LIMITS = { open: 5, kept: 50, days: 7 };

/** What the formulas that a form shows would give: those of its row, and of each line in the order sent. */
export interface FormulasReply {
  values: Values;
  lines: Record<string, Values[]>;
}

export const FILE_MEGABYTES = 10;
/** The most files in one field. */
export const MAX_FILES = 12;
/** The most rows in an all-or-nothing bulk action, and in one that reports on each row. */
export const BULK_LIMITS = { together: 1000, each: 10_000 };
/** The parameter that keeps only the rows that wait for the caller, on a page that declares `waiting`. */
export const WAITING = 'Waiting';
/** The parameter that keeps only the row with this id, as in the link of a notice. */
export const ONLY_ROW = 'OnlyRow';

export function isImage(key: string): boolean {
  return /\.(png|jpg)$/.test(key);
}

export const DASHBOARD = '/api/dashboard';

export const OPENAPI = '/api/openapi.json';

export const ENGINE_PATHS = [
  DASHBOARD,
  OPENAPI,
  '/api/site',
  '/api/pages',
  '/api/pages/',
  '/api/documents/',
  '/api/forms/',
  '/api/validators/',
  '/api/import/',
  '/api/locales/',
  '/api/views/',
  '/api/waiting',
  '/api/notifications',
  '/api/notifications/',
];

/** Where each outside plugin's browser modules are served, under its name. */
export const PLUGIN_ASSETS = '/assets/plugins/';

/** What those modules may import from the app, each with its file in app/web/shared/. */
export const SHARED_MODULES = new Map([
  ['react', 'react'],
  ['react/jsx-runtime', 'jsx-runtime'],
  ['qiping/web', 'qiping-web'],
]);

/** A name in braces, or a path such as {customerId.name}. */
const PLACEHOLDER = /\{(\w[\w.]*)\}/g;

export function placeholdersOf(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/** Replaces each {name}. A placeholder for which `valueOf` gives nothing is left as it is. */
export function fillPlaceholders(text: string, valueOf: (name: string) => Scalar | undefined): string {
  return text.replace(PLACEHOLDER, (placeholder, name: string) => String(valueOf(name) ?? placeholder));
}

/** The parameter that makes a write with warnings save nothing, so that the user sees them first. */
export const STOP_AT_WARNINGS = 'stopAtWarnings';

/** The id of the element of index.html that holds the `LocaleSettings` as JSON. */
export const LOCALE_SETTINGS_ID = 'locale-settings';

export interface LocaleSettings {
  timeZone: TimeZone;
  textOrder: Language;
  regionDigits: number[];
  /** The first is the default. */
  languages: { tag: Language; name: string; startupTexts: Locale }[];
}
