/** The values of `qiping new entity --scope`, which say who sees a row. */
import { map } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { JsonObject } from '../../engine/schema/json.ts';
import type { Organisation } from '../../engine/schema/organisation.ts';
import { SetupError } from '../../engine/server/errors.ts';
import type { EntityPart } from './field.ts';
import { cycleValues, readSampleValues } from './sample-rows.ts';
import { lookUp, type ScaffoldRequest } from './scaffold.ts';

export interface Scope extends EntityPart {
  /** The entity's keys that declare the scope. */
  keys: JsonObject;
}

const EVERYBODY: Scope = { keys: { scope: { signedIn: 'all' } }, fields: {} };

function organisationScope(request: ScaffoldRequest, organisation: Organisation): Scope {
  const { kind, entity, field, label, parent } = organisation;
  const { title } = getOrThrow(request.catalog.entities, entity);
  // In a tree, a user may add a row for any organisation below their own.
  const own = { [kind]: parent ? 'default' : 'locked' };
  return {
    keys: { scope: { [kind]: field }, import: { given: [field] } },
    fields: {
      [field]: { title, type: 'ref', entity, required: true, index: true, own },
      [`${field.replace(/Id$/, '')}Name`]: { title, from: `${field}.${label}` },
    },
    samples: { [field]: cycleValues(readSampleValues(request.modules, entity, label)) },
  };
}

/**
 * The scope that --scope names: a kind of organisation, `all`, or one of a module's `presets`. The default is the first
 * preset, or else the project's only kind of organisation, or else `all` if it has none.
 */
export function chooseScope(request: ScaffoldRequest, presets: Record<string, Scope>): Scope {
  const organisations = [...request.schemas.organisations.values()].filter(({ byRegion }) => !byRegion);
  const kinds = map(organisations, 'kind');
  const name =
    request.value('scope') ?? Object.keys(presets)[0] ?? (kinds.length > 1 ? '' : (kinds[0] ?? 'all'));
  if (!name) throw new SetupError(`Say who sees the rows, with --scope ${kinds.join(', ')} or all.`);
  const builders = new Map<string, () => Scope>([
    ...organisations.map((each) => [each.kind, () => organisationScope(request, each)] as const),
    ...Object.entries({ ...presets, all: EVERYBODY }).map(([key, scope]) => [key, () => scope] as const),
  ]);
  return lookUp(builders, name, 'scope')();
}
