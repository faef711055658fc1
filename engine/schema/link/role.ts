import type { Document } from '../load/documents.ts';
import type { Page, Role } from '../model.ts';
import { EXPORT } from '../protocol.ts';
import type { RoleSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';

/** Everything on a page that a role can be granted. */
export function grantsOn(page: Page): string[] {
  return [...[...page.actions, ...page.rowActions].map(({ name }) => name), ...(page.export ? [EXPORT] : [])];
}

function matches(pattern: string, id: string): boolean {
  const wanted = pattern.split('/');
  return id.split('/').every((part, index) => wanted[index] === part || wanted[index] === '*');
}

export function linkRole(
  linker: Linker,
  pages: Map<string, Page>,
  { name, spec, site }: Document<RoleSpec>,
): Role {
  const ids = linker.documents.names('page');
  const grants: Role['grants'] = new Map();
  site.at('pages').each(spec.pages, (wanted, pattern, at) => {
    if (!ids.some((id) => matches(pattern, id))) at.expect(pattern, ids, 'page');
    const matching = [...pages.values()].filter(({ id }) => wanted && matches(pattern, id));
    for (const page of matching) {
      const given = grantsOn(page).filter((grant) => !Array.isArray(wanted) || wanted.includes(grant));
      grants.set(page.id, new Set([...(grants.get(page.id) ?? []), ...given]));
    }
    if (!Array.isArray(wanted)) return;
    // A grant of what a later layer has removed from the page is no mistake.
    const declared = linker.documents.keysEverDeclared(['actions', 'rowActions']);
    wanted.forEach((grant, index) => at.at(index).expect(grant, [...declared, EXPORT], 'action'));
  });
  return {
    name,
    title: linker.text(spec.title, site.at('title')),
    kind: site.at('kind').expect(spec.kind, linker.callerKinds, 'kind of caller'),
    landing: spec.landing,
    grants,
  };
}
