import { compact, map } from 'lodash-es';
import { canBeRevealed } from '../access.ts';
import { ORDINARY } from '../caller.ts';
import { documentFieldsOf } from '../document-model.ts';
import type { Document } from '../load/documents.ts';
import { type SourceLocation, tryLink } from '../load/source-location.ts';
import type { Grants, Page, Role } from '../model.ts';
import { EXPORT, REVEAL } from '../protocol.ts';
import type { RoleSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';

/** Everything on a page that a role can be granted. */
export function grantableOn(page: Page): string[] {
  const { list, actions, rowActions } = page;
  const tabs = rowActions.some(({ kind }) => kind === 'detail') ? (list.entity.detail?.tabs ?? []) : [];
  const hasPersonal = [
    ...[list, ...tabs].flatMap(({ columns }) => map(columns, 'field')),
    ...rowActions.flatMap(documentFieldsOf),
  ].some(canBeRevealed);
  return compact([...map([...actions, ...rowActions], 'name'), page.export && EXPORT, hasPersonal && REVEAL]);
}

export function addGrants(grants: Grants, id: string, names: Iterable<string>): void {
  grants.set(id, new Set([...(grants.get(id) ?? []), ...names]));
}

/** The page ids that match a pattern. A `*` matches any group or any page. */
function idsMatching(pattern: string, ids: string[]): string[] {
  const [group, page] = pattern.split('/');
  const [start, end] = [group === '*' ? '' : `${group}/`, page === '*' ? '' : `/${page}`];
  return ids.filter((id) => id.startsWith(start) && id.endsWith(end));
}

/** A module that removes `ordinary` from the user types requires every user to have an organisation. */
function linkRoleKind(linker: Linker, { kind }: RoleSpec, location: SourceLocation): string {
  const types = linker.documents.find('dictionary', 'callerKind');
  const hasOrdinary = !types?.location.at('items', ORDINARY).isRemoved;
  const kinds = linker.callerKinds.filter((each) => hasOrdinary || each !== ORDINARY);
  if (!kind && !hasOrdinary) location.fail('"kind" is missing. Add it.');
  return location.expect(kind ?? ORDINARY, kinds, 'kind of caller');
}

export function linkRole(
  linker: Linker,
  pages: Map<string, Page>,
  { name, spec, location }: Document<RoleSpec>,
): Role {
  const ids = linker.documents.names('page');
  const grants: Role['grants'] = new Map();
  location.at('pages').each(spec.pages, (wanted, pattern, at) => {
    const matched = idsMatching(pattern, ids);
    if (matched.length === 0) at.expect(pattern, ids, 'page');
    const matching = compact(matched.map((id) => pages.get(id))).filter(
      ({ id, isGuarded }) => wanted && (!isGuarded || pattern === id),
    );
    for (const page of matching) {
      const given = grantableOn(page).filter((grant) => !Array.isArray(wanted) || wanted.includes(grant));
      addGrants(grants, page.id, given);
    }
    if (!Array.isArray(wanted)) return;
    // Granting an action that a later layer has removed from the page is not an error.
    const declared = linker.documents.actionsEverDeclared();
    wanted.forEach((grant, index) => at.at(index).expect(grant, [...declared, EXPORT, REVEAL], 'action'));
  });
  return {
    name,
    title: linker.text(spec.title, location.at('title')),
    kind: linkRoleKind(linker, spec, location.at('kind')),
    landing: spec.landing,
    staysSignedIn: spec.staysSignedIn,
    limitsDropdowns: spec.limitsDropdowns,
    grants,
  };
}

/** Adds to each role the grants of the roles that it includes, directly or indirectly. */
export function addIncludedGrants({ documents }: Linker, roles: Map<string, Role>): Map<string, Role> {
  for (const role of roles.values()) {
    const visited = new Set([role.name]);
    for (const name of visited) {
      const document = documents.find('role', name);
      for (const included of document?.spec.includes ?? []) {
        tryLink(() => document?.location.at('includes').expect(included, documents.names('role'), 'role'));
        visited.add(included);
      }
      for (const [id, names] of roles.get(name)?.grants ?? []) addGrants(role.grants, id, names);
    }
    role.includes = [...visited].slice(1);
  }
  return roles;
}
