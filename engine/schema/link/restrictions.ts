/** A field that is computed from other fields inherits all of their restrictions. */
import { compact, map, uniq } from 'lodash-es';
import { ORDINARY, SIGNED_IN } from '../caller.ts';
import type { Field, Path } from '../model.ts';
import type { Linker } from './linker.ts';

/** The kinds of caller and the roles that may see every field along the paths. */
function visibleToAll(linker: Linker, paths: Path[]): Field['visibleTo'] {
  const audiences = compact(map(paths.flat(), 'visibleTo'));
  if (audiences.length === 0) return undefined;
  return uniq(audiences.flat()).filter((name) => {
    const role = linker.callerKinds.includes(name) ? undefined : linker.documents.find('role', name);
    const kind = role && (role.spec.kind ?? ORDINARY);
    return audiences.every((audience) => audience.some((each) => [name, kind, SIGNED_IN].includes(each)));
  });
}

/** One kind of mask may show what another hides, so a mixture is masked like a name, which shows the least. */
function strictestMask(paths: Path[]): Field['personal'] {
  const kinds = uniq(compact(paths.map((path) => path.at(-1)?.personal)));
  if (kinds.includes('secret')) return 'secret';
  if (kinds.includes('whole')) return 'whole';
  return kinds.length > 1 ? 'name' : kinds[0];
}

export function restrictionsOf(linker: Linker, paths: Path[]): Pick<Field, 'visibleTo' | 'personal'> {
  const [visibleTo, personal] = [visibleToAll(linker, paths), strictestMask(paths)];
  return { ...(visibleTo && { visibleTo }), ...(personal && { personal }) };
}
