/** `qiping/plugin`: all that a plugin's server code may import of the engine. */
export * from './shared.ts';
export type { Json as Value, Values as Row } from '../schema/json.ts';
export type { MessageValues as TextValues } from '../schema/messages.ts';
export { refusal } from '../server/errors.ts';
export type { DeleteEvent, EntityHooks, Hooks, SaveEvent } from '../server/hooks.ts';
export type {
  Call,
  PageParams as Params,
  PageRows as Rows,
  PluginRoute as Route,
} from '../server/plugin-route.ts';
export { findRow, findRows } from '../server/query/find-rows.ts';
export { createRow, deleteRow, updateRow } from '../server/write/write-rows.ts';
export {
  holdsGrant,
  isGranted,
  canManageRegion,
  holdsAllGrants,
  withoutScope,
  mask,
  rowsAllowingAction,
  canSee,
  canBeRevealed,
  isInActionAudience,
  grantedPages,
  endsInCreator,
  scopeOf,
  withoutHiddenFields,
} from '../schema/access.ts';
export { monthOf, ZONE } from '../schema/calendar.ts';
export { MANAGER, type Caller, PUBLIC } from '../schema/caller.ts';
export { allOf, notRetired } from '../schema/conditions.ts';
export { diffColumnConfig, type ColumnConfig, toColumnConfig } from '../schema/configure/columns.ts';
export { configure } from '../schema/configure/configure.ts';
export type { RoleEdit, PageSwitch, Host } from '../schema/configure/edits.ts';
export { isHttpUrl, parseLinks, notAnHttpUrl } from '../schema/configure/hosts.ts';
export { isLooser, parseParameter } from '../schema/configure/parameters.ts';
export { type PageEdit, findSchemaErrors, pageEditLayer } from '../schema/configure/published.ts';
export { applyRoleEdits, isReadOnly } from '../schema/configure/roles.ts';
export { findOption } from '../schema/field-types/choice.ts';
export { editableFields } from '../schema/field-types/editable-fields.ts';
export { InvalidValueError } from '../schema/field-types/field-type.ts';
export { validationMessage, formSchema } from '../schema/field-types/form-schema.ts';
export { displayValue, isFile, typeOf } from '../schema/field-types/index.ts';
export { joinList } from '../schema/field-types/text.ts';
export { storedFields, isSingleValued, isRequiredWithoutDefault } from '../schema/fields.ts';
export { type Json, type Values, isEmpty, type Scalar, type JsonObject } from '../schema/json.ts';
export {
  caseKey,
  equalsIgnoringCase,
  CodeIndex,
  groupIgnoringCase,
  CaseInsensitiveMap,
} from '../schema/letter-case.ts';
export { isWrite } from '../schema/link/action.ts';
export { keyFilter } from '../schema/link/detail.ts';
export { Endpoints } from '../schema/link/endpoints.ts';
export type { Linker } from '../schema/link/linker.ts';
export { canSort } from '../schema/link/list.ts';
export { linkPage } from '../schema/link/page.ts';
export { grantableOn } from '../schema/link/role.ts';
export type { Schemas } from '../schema/link/schemas.ts';
export { Documents } from '../schema/load/documents.ts';
export { type Layer, parseLayers } from '../schema/load/layers.ts';
export { mergedMetaSchemas } from '../schema/load/meta.ts';
export { type Problem, pointerTo } from '../schema/load/problem.ts';
export { tryLink } from '../schema/load/source-location.ts';
export { looksMasked } from '../schema/masks.ts';
export { flattenMenu, buildMenuTree, type MenuEdit, menuNameOf } from '../schema/menu-tree.ts';
export type { Message, MessageValues, Translate, Language } from '../schema/messages.ts';
export {
  type Page,
  type Catalog,
  type WriteEndpoint,
  type MenuEntry,
  type Parameter,
  type Grants,
  type Field,
  type Filter,
  type Entity,
  type WriteAction,
  NEVER,
  type Report,
  type AggregateMeasure,
  type Input,
  type Path,
  type Action,
  ALWAYS,
  type Role,
  type Condition,
  type Comparison,
} from '../schema/model.ts';
export type { Properties, Schema } from '../schema/openapi.ts';
export { placeholdersOf, REVEAL, EXPORT, JOBS, JOBS_PAGE } from '../schema/protocol.ts';
export { inForce, isBelow, prefixOf } from '../schema/region-code.ts';
export { isAggregateMeasure, aggregatesOf } from '../schema/report.ts';
export type { PageSpec, PartnerSpec } from '../schema/spec.generated.ts';
export type { UrlParams } from '../schema/url.ts';
export { grantableTree } from '../schema/view/grant-view.ts';
export type { JobView } from '../schema/view/job-view.ts';
export { pageView } from '../schema/view/page-view.ts';
export { menuOf } from '../schema/view/site-view.ts';
export { getDropdown, kindView, type ViewContext } from '../schema/view/value-view.ts';
export type { ListReply, FormView, PageView, ErrorReply, Secret } from '../schema/view/views.ts';
export { writeAuditLog, runInTransaction } from '../server/audit-log.ts';
export { EDIT_TABLES, PAGE_EDITS, REVISION } from '../server/configuration.ts';
export {
  queryRows,
  type Sql,
  type Fragment,
  acquireAdvisoryLock,
  queryPrepared,
} from '../server/database/database.ts';
export { acquireSlot } from '../server/database/pool-quotas.ts';
export { columnOf } from '../server/database/tables.ts';
export { RequestError, exceedsOwnPermissions, tooManyRows, rowNotFound } from '../server/errors.ts';
export { createExtensionPoint } from '../server/extension-point.ts';
export { readPanel } from '../server/http/dashboards.ts';
export { readRecord, readTab } from '../server/http/detail-readers.ts';
export { handleRead } from '../server/http/readers.ts';
export { reveal } from '../server/http/reveal.ts';
export { replyWithRows, pagingOf } from '../server/http/rows-reply.ts';
export { policyWith, screenRoute } from '../server/http/screen-route.ts';
export { readUpload } from '../server/http/uploads.ts';
export { idempotent } from '../server/idempotency/idempotent.ts';
export { saveReply } from '../server/idempotency/record.ts';
export { assertWithinJobLimit, rememberRequester } from '../server/jobs/enqueue.ts';
export { assignments, EXPIRY, JOB_TABLE, readJob } from '../server/jobs/job-table.ts';
export { runningJobsOf, type JobRun } from '../server/jobs/running-jobs.ts';
export { BOOLEAN, listOf, objectOf, oneOf, orNull, TEXT } from '../server/openapi/json-schemas.ts';
export { JOB_REPLY } from '../server/openapi/replies.ts';
export { inputProperties } from '../server/openapi/writes.ts';
export { Params as RequestParams } from '../server/params.ts';
export {
  eachDraft,
  type SaveRule,
  type Plugin,
  type Effect,
  type Issuer,
  type IdentityRule,
  type Authenticate,
  type RestoreHook,
  type ImportHook,
  type Job,
} from '../server/plugin.ts';
export { listQuery, sortOf } from '../server/query/list-query.ts';
export { readListedRow, canListEntity, readListedRows } from '../server/query/listed-row.ts';
export { type Query, selectAll, withIds, selectSql, scoped } from '../server/query/query.ts';
export { readRows, decode, readPage, formatRows } from '../server/query/read.ts';
export { replaceRecords, selectRecords } from '../server/records.ts';
export { openList } from '../server/report/page-query.ts';
export { readReport } from '../server/report/read-report.ts';
export { reportQuery, drillQuery } from '../server/report/report-query.ts';
export {
  paramsWithBody,
  type RequestContext,
  brandingOf,
  assertGranted,
  notFound,
  notAllowed,
  type RouteDescription,
  sendWorkbook,
  WORKBOOK,
  bearerTokenOf,
  hostOf,
  domainOf,
} from '../server/request-context.ts';
export { type RowStore, type RequiredValues, fingerprintOf } from '../server/row-store.ts';
export {
  type Context,
  catalogFor,
  publicUrl,
  forReport,
  type Runtime,
  createContext,
} from '../server/runtime.ts';
export {
  changedValues,
  changesAny,
  type WriteContext,
  type Draft,
  isValidDraft,
  hasChanged,
  type FieldProblem,
  createDraft,
  entersState,
  checkNotInFuture,
  inWriteTransaction,
  throwIfProblems,
} from '../server/write/draft.ts';
export { findStoredDuplicates } from '../server/write/duplicates.ts';
export { draftFromForm } from '../server/write/form-draft.ts';
export { publishValidator } from '../server/write/form-validators.ts';
export { createValidator } from '../server/write/input-values.ts';
export { createValueFormatter, logWrittenRows, buildLogEntries } from '../server/write/log-entries.ts';
export { addMissingRows } from '../server/write/refs.ts';
export {
  applyUpdates,
  findStoredRows,
  switchEntity,
  lockRows,
  validateUpdates,
} from '../server/write/related-rows.ts';
export { runAction } from '../server/write/run-action.ts';
export { stillInUse, saveDrafts } from '../server/write/save.ts';
export { updateRows, insertRows, defaultsOf, stampsOf, decodeStoredRow } from '../server/write/statements.ts';
export { splitCodes } from '../server/write/submission.ts';
export { rejectMaskedValues, applySaveRules } from '../server/write/validate.ts';
export { ORDINARY } from '../schema/caller.ts';
export { inRegionFolder } from '../schema/load/layers.ts';
export type { Organisation } from '../schema/organisation.ts';
export { invalidRegionCode, NO_REGION, REGION_FIELD } from '../schema/region-code.ts';
export { countEntityRows as countRows, selectRowsSql } from '../server/query/find-rows.ts';
export { readNewestCounted, readReportCounts } from '../server/report/read-counts.ts';
export { parseListRequest, replyWithList } from '../server/http/rows-reply.ts';
export { canRevealRow, revealRow } from '../server/http/reveal.ts';
export { insertUnchecked, newRowValues, queryEntityRows, updateUnchecked } from '../server/write/bulk.ts';
export { runPageAction } from '../server/write/run-page-action.ts';
export { saveAndLog } from '../server/write/save.ts';
