import type { Document } from '../load/documents.ts';
import { tryLink, type SourceLocation } from '../load/source-location.ts';
import { ALWAYS, type Entity, type Field } from '../model.ts';
import type { EntitySpec } from '../spec.generated.ts';
import { linkClosed } from './closed.ts';
import { linkDetail } from './detail.ts';
import { linkDropdowns } from './dropdown.ts';
import { linkDocuments } from './document.ts';
import type { Endpoints } from './endpoints.ts';
import { linkStoredField } from './field.ts';
import { linkForm } from './form.ts';
import { linkLifecycles } from './lifecycle.ts';
import type { Linker } from './linker.ts';
import { linkRollups } from './rollup.ts';
import { linkScope, linkWithin } from './scope.ts';
import { linkValidations } from './validation.ts';
import { linkWhere } from './where.ts';

function linkLockedField(linker: Linker, entity: Entity, name: string, location: SourceLocation): Field {
  const field = linker.field(entity, name, location);
  return field.owned ? field : linkStoredField(linker, entity, name, location);
}

/** Links the entity's keys that concern writing: identity, hooks, lifecycles, roll-ups and locks. */
function linkWriteRules(linker: Linker, entity: Entity, spec: EntitySpec, location: SourceLocation): void {
  const stored = (names: string[] | undefined, at: SourceLocation): Field[] =>
    (names ?? []).flatMap(
      (name, index) => tryLink(() => linkStoredField(linker, entity, name, at.at(index))) ?? [],
    );
  const { identity, partition, onSave, afterSave } = spec;
  location.at('forms').each(spec.forms, (form, _, at) => linkForm(linker, entity, form, at));
  entity.importGivenFields = stored(spec.import?.given, location.at('import', 'given'));
  entity.headerWords = spec.import;
  entity.onSave = tryLink(
    () => onSave && location.at('onSave').expect(onSave, linker.parts.saveRules, 'save rule'),
  );
  entity.afterSave = tryLink(() =>
    afterSave
      ? [afterSave]
          .flat()
          .map((name) => location.at('afterSave').expect(name, linker.parts.effects, 'effect'))
      : undefined,
  );
  entity.validations = linkValidations(linker, entity, spec, location);
  entity.lifecycles = linkLifecycles(linker, entity, spec, location);
  entity.rollups = linkRollups(linker, entity, spec, location);
  entity.identity = tryLink(
    () =>
      identity && {
        fields: stored(identity.fields, location.at('identity', 'fields')),
        where: linkWhere(linker, entity, identity.where, location.at('identity', 'where')),
        otherwise: linker.text(identity.otherwise, location.at('identity', 'otherwise')),
        rule:
          identity.rule &&
          location.at('identity', 'rule').expect(identity.rule, linker.parts.identityRules, 'identity rule'),
      },
  );
  entity.partition = tryLink(
    () =>
      partition && {
        by: linkStoredField(linker, entity, partition.by, location.at('partition', 'by')),
        shard: linkStoredField(linker, entity, partition.shard, location.at('partition', 'shard')),
      },
  );
  entity.locks = location.at('locks').each(spec.locks, (lock, _, at) => {
    linker.checkAudience(lock.for, at.at('for'));
    return {
      audience: lock.for,
      when: linkWhere(linker, entity, lock.when, at.at('when')),
      fields: lock.fields.flatMap(
        (name, index) => tryLink(() => linkLockedField(linker, entity, name, at.at('fields', index))) ?? [],
      ),
      reason: linker.text(lock.reason, at.at('reason')),
    };
  });
  for (const field of entity.fields.values()) {
    const { name, fixed } = field;
    const when =
      typeof fixed === 'string'
        ? tryLink(() => linker.rule(entity, fixed, location.at('fields', name, 'fixed')))
        : fixed && ALWAYS;
    if (when) entity.locks.unshift({ when, fields: [field], reason: '' });
  }
}

export function linkEntity(
  linker: Linker,
  endpoints: Endpoints,
  { name, spec, location }: Document<EntitySpec>,
): Entity {
  const entity = linker.entity(name, location);
  const field = (key: 'label' | 'otherNames' | 'parent', fallback?: string): Field | undefined => {
    const fieldName = spec[key] ?? fallback;
    return fieldName ? tryLink(() => linker.field(entity, fieldName, location.at(key))) : undefined;
  };
  linker.text(spec.title, location.at('title'));
  if (!spec.table === !spec.store) location.report('Give "table" or "store", and not both.');
  tryLink(() => spec.store && location.at('store').expect(spec.store, linker.parts.stores, 'store'));
  location.at('fields').each(spec.fields, (_, key, at) => {
    if (entity.fields.has(key)) at.fail(`Every entity has "${key}" already. Remove it.`);
    entity.fields.set(key, linker.field(entity, key, at));
  });
  location.at('rules').each(spec.rules, (_, key, at) => linker.rule(entity, key, at));
  entity.label = field('label', Object.keys(spec.fields)[0]) ?? entity.id;
  entity.otherNames = field('otherNames');
  entity.parent = field('parent');
  if (entity.parent && entity.parent.target !== entity)
    location.at('parent').report(`It must be a ref to ${name}.`);
  entity.retired = tryLink(() => linker.retired(entity));
  entity.closed = tryLink(() => linkClosed(linker, entity, spec, location.at('closed')));
  entity.scope = linkScope(linker, entity, spec.scope, location.at('scope'));
  entity.withheld = location.at('withheld').each(spec.withheld, ({ when, fields, outside }, _, at) => ({
    when: linkWhere(linker, entity, when, at.at('when')),
    outside: outside && linkWithin(linker, entity, outside, at.at('outside')),
    fields: fields?.map((each, index) => linker.field(entity, each, at.at('fields', index))),
  }));
  linkWriteRules(linker, entity, spec, location);

  linkDropdowns(linker, endpoints, entity, spec, location.at('dropdowns'));
  entity.documents = linkDocuments(linker, entity, spec, location);
  entity.detail = spec.detail && linkDetail(linker, endpoints, entity, spec.detail, location.at('detail'));
  return entity;
}
