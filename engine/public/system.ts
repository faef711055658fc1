/**
 * The engine's services behind core's own pages. A plugin serves them under routes and names of its choice.
 *
 * @example
 * export default { name: 'admin', stores: settings.stores, saveRules: settings.saveRules } satisfies Plugin;
 */

// The designer.
export { pageDesigner } from '../server/design/designer.ts';

// Background jobs.
export { ownJobs } from '../server/jobs/own-jobs.ts';
export { JOBS } from '../schema/protocol.ts';
export { JOB_REPLY } from '../server/openapi/replies.ts';
export { WORKBOOK } from '../server/request-context.ts';

// Administrators' settings.
export { settings } from '../server/settings/settings.ts';
export { EDIT_TABLES, REVISION } from '../server/configuration.ts';
export { parseLinks, isHttpUrl, notAnHttpUrl } from '../schema/configure/hosts.ts';

// Row stores whose rows exist once for each region.
export { regionalRows, regionalId, regionOfDraft, editOrigin } from '../server/settings/regional.ts';
export { fingerprintOf } from '../server/row-store.ts';
