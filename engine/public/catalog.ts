/**
 * The linked schemas in `context.catalog`, and who may do what with them.
 *
 * @example
 * const page = context.catalog.pages.get('Lending/Loans');
 * const mayExport = page !== undefined && isGranted(context.catalog, context.caller, page, 'export');
 */

// The model.
export type {
  Catalog,
  Entity,
  Field,
  Page,
  Filter,
  Input,
  WriteAction,
  WriteEndpoint,
  Role,
} from '../schema/model.ts';
export type { Organisation } from '../schema/organisation.ts';
export { catalogFor } from '../server/runtime.ts';
export { storedFields, isRequiredWithoutDefault } from '../schema/fields.ts';
export { editableFields } from '../schema/field-types/editable-fields.ts';
export { getDropdown } from '../schema/view/value-view.ts';

// Conditions, as `matching` takes them.
export { type Condition, type Comparison, type Path, NEVER } from '../schema/model.ts';
export { allOf } from '../schema/conditions.ts';

// The values of a field.
export { typeOf, isFile, displayValue } from '../schema/field-types/index.ts';
export { findOption } from '../schema/field-types/choice.ts';
export { kindView } from '../schema/view/value-view.ts';
export { mask } from '../schema/access.ts';
export { InvalidValueError } from '../schema/field-types/field-type.ts';

// Permissions.
export { MANAGER, ORDINARY, PUBLIC, SYSTEM } from '../schema/caller.ts';
export {
  isGranted,
  grantedPages,
  canSee,
  rowsAllowingAction,
  holdsAllGrants,
  canManageRegion,
} from '../schema/access.ts';
export { isNarrowedRole } from '../schema/scope-paths.ts';
export { canListEntity } from '../server/query/listed-row.ts';
export { findEntityBeyondScope } from '../server/query/scope-comparison.ts';
export { applyRoleEdits, isReadOnly } from '../schema/configure/roles.ts';

// The caller's menu.
export { menuOf } from '../schema/view/site-view.ts';
export { flattenMenu, menuNameOf } from '../schema/menu-tree.ts';

// Regions.
export { inForce, isBelow, prefixOf, invalidRegionCode, REGION_FIELD } from '../schema/region-code.ts';
