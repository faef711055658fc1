/** Access rules: who may open a page, run an action, and see a row or a field. Every read and write checks them. */
import { compact, includes, map } from 'lodash-es';
import { type Caller, isInAudience, MANAGER, needsNoGrants, ORDINARY, PUBLIC } from './caller.ts';
import { allOf, conjunctsOf, isSameCondition } from './conditions.ts';
import { allInputs } from './lines.ts';
import { MASK } from './masks.ts';
import {
  type Action,
  ALWAYS,
  type Catalog,
  type Condition,
  type Dropdown,
  type Entity,
  type Field,
  type List,
  NEVER,
  type Page,
  type Party,
  type Path,
  type Role,
} from './model.ts';
import { REVEAL } from './protocol.ts';
import { endsInAccount, endsInCreator, roleScopeOf, staysWithinRoleScope } from './scope-paths.ts';

/** Whether the caller may use the page. With `grant`, whether they may use that action or the export on it. */
export function isGranted(catalog: Catalog, caller: Caller, page: Page, grant?: string): boolean {
  const hasFeature = !page.needs || needsNoGrants(caller) || includes(caller.features, page.needs);
  return hasFeature && !catalog.disabled.has(page.id) && holdsGrant(catalog, caller, page, grant);
}

/** Like `isGranted`, but ignores whether the page is switched on. */
export function holdsGrant(catalog: Catalog, caller: Caller, page: Page, grant?: string): boolean {
  if (caller.kind === PUBLIC || page.publicRoute)
    return caller.kind === PUBLIC && page.publicRoute !== undefined && grant !== REVEAL;
  if (needsNoGrants(caller)) return true;
  if (page.isForEverybody && grant !== REVEAL && !caller.grants) return catalog.roles.has(caller.role);
  const grants = (caller.grants ?? catalog.roles.get(caller.role)?.grants)?.get(page.id);
  return grants !== undefined && (grant === undefined || grants.has(grant));
}

/**
 * Whether the caller has every grant of the role, and the role is limited to its own rows wherever the caller's is.
 * Nobody may grant more than they have, or act for a user who has more.
 */
export function holdsAllGrants(
  catalog: Catalog,
  caller: Caller,
  { name = '', kind, grants }: Pick<Role, 'kind' | 'grants'> & { name?: string },
): boolean {
  if (needsNoGrants(caller) || kind === MANAGER) return needsNoGrants(caller);
  if (!staysWithinRoleScope(catalog, { name, kind }, caller.role)) return false;
  return [...grants].every(([id, names]) => {
    const page = catalog.pages.get(id);
    return (
      !page ||
      page.publicRoute ||
      [undefined, ...names].every((grant) => holdsGrant(catalog, caller, page, grant))
    );
  });
}

/**
 * Whether the caller may configure this region, and therefore every region below it, on the pages that they are granted.
 * No organisation confines an ordinary user.
 */
export function canManageRegion(caller: Caller, region: string): boolean {
  const { kind, reach } = caller;
  if (needsNoGrants(caller) || kind === ORDINARY) return true;
  return reach !== undefined && 'startsWith' in reach && region.startsWith(reach.startsWith);
}

/** The pages that the caller may use. */
export function grantedPages(catalog: Catalog, caller: Caller): Page[] {
  return [...catalog.pages.values()].filter((page) => isGranted(catalog, caller, page));
}

export function actionRowsCondition(page: Page, action: Action): Condition {
  return allOf(action.kind === 'import' ? page.insertableWhere : page.list.where, action.when);
}

/** Whether the action's `for` list includes the caller. Their role must still grant the action. */
export function isInActionAudience({ audience }: Action, caller: Caller): boolean {
  return !audience || needsNoGrants(caller) || isInAudience(caller, audience);
}

/**
 * The rows on which any of the caller's pages allows this kind of action, or undefined if none does. With `also`, only
 * the pages on which the caller has that grant count.
 */
export function rowsAllowingAction(
  catalog: Catalog,
  caller: Caller,
  entity: Entity,
  kind: Action['kind'],
  also?: string,
): Condition | undefined {
  const of = [...catalog.pages.values()]
    .filter((page) => page.list.entity === entity && isGranted(catalog, caller, page, also))
    .flatMap((page) =>
      [...page.actions, ...page.rowActions]
        .filter(
          (action) =>
            action.kind === kind &&
            isInActionAudience(action, caller) &&
            isGranted(catalog, caller, page, action.name),
        )
        .map((action) => actionRowsCondition(page, action)),
    );
  return of.length > 0 ? { kind: 'any', of } : undefined;
}

/** A context that `withoutScope` has made. */
export type Unscoped<C> = C & { caller: { unscopedReason: string } };

/**
 * The one way past the caller's scope. With the returned context every row is in scope, and every field is visible.
 * The caller stays who they are, for the log, for permissions on pages and for masks.
 *
 * @example
 * countRows(withoutScope(context, 'the limit counts loans at all branches'), 'loan', { where: { memberId } })
 */
export function withoutScope<C extends { caller: Caller }>(context: C, reason: string): Unscoped<C> {
  if (!reason) throw new Error('withoutScope needs a reason.');
  return { ...context, caller: { ...context.caller, unscopedReason: reason } };
}

/** The rows that the scope gives to the caller's kind, narrowed by the entry of their role if it has one. */
export function scopeOf(entity: Entity, caller: Caller): Condition {
  if (caller.kind === MANAGER || caller.unscopedReason) return ALWAYS;
  // Lines are as hidden as the field that owns them.
  if (entity.owner?.many.visibleTo && !canSee(entity.owner.many, caller)) return NEVER;
  const [paths, rolePaths] = [entity.scope.get(caller.kind), roleScopeOf(entity, caller.role)];
  const ofKind = paths === 'all' ? ALWAYS : matchScopePaths(paths, caller);
  if (!rolePaths) return ofKind;
  const ofRole = matchScopePaths(rolePaths, caller);
  return ofKind === NEVER || ofRole === NEVER ? NEVER : allOf(ofKind, ofRole);
}

/**
 * The scope that must still be added to `where`. It is empty if `where` already requires one of the scope's paths,
 * which saves reading the other paths.
 */
export function remainingScope(where: Condition, entity: Entity, caller: Caller): Condition {
  const scope = scopeOf(entity, caller);
  const alternatives = scope.kind === 'any' ? scope.of : [];
  const isAlternative = (test: Condition): boolean =>
    alternatives.some((alternative) => isSameCondition(alternative, test));
  const impliesScope = conjunctsOf(where).some((each) => each.kind === 'any' && each.of.every(isAlternative));
  return impliesScope ? ALWAYS : scope;
}

/** The entries of a transition's `by` that match the caller. Undefined if the action has no such restriction. */
export function matchingParties(action: Action, caller: Caller): Party[] | undefined {
  const parties = action.kind === 'update' && !needsNoGrants(caller) ? action.transition?.parties : undefined;
  return parties?.filter(({ name }) => isInAudience(caller, [name]));
}

/** The rows on which the transition's `by` allows the caller to run the action. */
export function partyCondition(action: Action, caller: Caller): Condition {
  const of = matchingParties(action, caller)?.map(({ when, scope }) =>
    allOf(when, scope && matchScopePaths([scope], caller)),
  );
  return of ? { kind: 'any', of } : ALWAYS;
}

/** The rows that the transition's `notBy` leaves to the caller, such as those that somebody else submitted. */
export function notByCondition(action: Action, { login, operator }: Caller): Condition {
  const fields = (action.kind === 'update' && action.transition?.notBy) || [];
  const values = compact([login, operator?.login]);
  return {
    kind: 'not',
    of: { kind: 'any', of: fields.map((field) => ({ kind: 'in', path: [field], values })) },
  };
}

/** The rows on which the action is shown to the caller. */
export function actionShownCondition(action: Action, caller: Caller): Condition {
  return allOf(action.shownWhen, partyCondition(action, caller), notByCondition(action, caller));
}

/** The names of the dropdowns in the page's filters, and in the forms and imports that the caller may use on it. */
function dropdownsUsedOn(catalog: Catalog, caller: Caller, page: Page): string[] {
  const fields = [...page.actions, ...page.rowActions]
    .filter((action) => isGranted(catalog, caller, page, action.name) && isInActionAudience(action, caller))
    .flatMap((action) => {
      if (action.kind === 'import') return page.list.entity.importGivenFields;
      return 'inputs' in action ? map(allInputs(action), 'field') : [];
    });
  const { filters } = withoutHiddenFields(page.list, caller);
  return compact(map([...filters, ...fields.filter((field) => canSee(field, caller))], 'dropdown'));
}

/**
 * A dropdown needs no page, unless it says `needsPage` or the caller's role says `limitsDropdowns`. The scope still
 * selects its rows.
 */
export function canReadDropdown(
  catalog: Catalog,
  caller: Caller,
  { entity, name, needsPage }: Dropdown,
): boolean {
  const picksFrom = (isWanted: (used: string) => boolean): boolean =>
    grantedPages(catalog, caller).some((page) => dropdownsUsedOn(catalog, caller, page).some(isWanted));
  if (caller.kind === PUBLIC && scopeOf(entity, caller) === NEVER) return false;
  if (needsPage) return picksFrom((used) => used === `${entity.name}/${name}`);
  if (!catalog.roles.get(caller.role)?.limitsDropdowns || entity.scope.get(PUBLIC) === 'all') return true;
  return picksFrom((used) => used.startsWith(`${entity.name}/`));
}

/** The context in which a dropdown is read. Only the dropdown's `grant` widens it to all rows. */
export function dropdownContext<C extends { caller: Caller }>({ grant = [] }: Dropdown, context: C): C {
  return isInAudience(context.caller, grant)
    ? withoutScope(context, 'the dropdown grants all its rows')
    : context;
}

export function matchScopePaths(paths: Path[] | undefined, { reach, login, accountId }: Caller): Condition {
  const of = (paths ?? []).flatMap((path): Condition | [] => {
    if (endsInCreator(path)) return { kind: 'in', path, values: [login] };
    if (endsInAccount(path)) return accountId ? { kind: 'in', path, values: [accountId] } : [];
    if (!reach) return [];
    if ('startsWith' in reach) return { kind: 'compare', path, op: 'startsWith', value: reach.startsWith };
    return { kind: 'in', path, values: 'oneOf' in reach ? reach.oneOf : [reach.equals] };
  });
  return of.length > 0 ? { kind: 'any', of } : NEVER;
}

/** Whether the caller may see the field at all. It may still be masked. */
export function canSee(field: Pick<Field, 'public' | 'personal' | 'visibleTo'>, caller: Caller): boolean {
  if (caller.unscopedReason) return true;
  if (caller.kind === PUBLIC) return field.public === true && !field.personal;
  return caller.kind === MANAGER || !field.visibleTo || isInAudience(caller, field.visibleTo);
}

/** The list without the columns and filters that the caller may not see. */
export function withoutHiddenFields(list: List, caller: Caller): List {
  const visible = ({ field }: { field: Field }): boolean => canSee(field, caller);
  return { ...list, columns: list.columns.filter(visible), filters: list.filters.filter(visible) };
}

export function canBeRevealed({ personal }: Pick<Field, 'personal'>): boolean {
  return personal !== undefined && personal !== 'secret';
}

const UNMASKED_LENGTHS = {
  name: [1, 0],
  phone: [3, 4],
  identity: [4, 2],
  address: [6, 0],
  whole: [0, 0],
  secret: [0, 0],
} as const;

/** Replaces the middle of a personal detail with asterisks. At most two thirds of it stay readable. */
export function mask(value: string, personal: NonNullable<Field['personal']>): string {
  const letters = [...value];
  const maxUnmasked = Math.floor((letters.length * 2) / 3);
  const head = Math.min(UNMASKED_LENGTHS[personal][0], maxUnmasked);
  const tail = Math.min(UNMASKED_LENGTHS[personal][1], maxUnmasked - head);
  return `${letters.slice(0, head).join('')}${MASK}${letters.slice(letters.length - tail).join('')}`;
}
