import { compact } from 'lodash-es';
import type { Document } from '../load/documents.ts';
import { attempt, type Site } from '../load/site.ts';
import { ALWAYS, type Entity, type Field } from '../model.ts';
import type { EntitySpec } from '../spec.generated.ts';
import { linkClosed } from './closed.ts';
import { linkDetail } from './detail.ts';
import type { Endpoints } from './endpoints.ts';
import { linkStoredField } from './field.ts';
import { linkInputs } from './form.ts';
import { linkLifecycles } from './lifecycle.ts';
import type { Linker } from './linker.ts';
import { linkList } from './list.ts';
import { linkRollups } from './rollup.ts';
import { linkScope, linkWithin } from './scope.ts';
import { linkWhere } from './where.ts';

/** Links the entity's keys that concern writing: identity, hooks, lifecycles, roll-ups and locks. */
function linkWriting(linker: Linker, entity: Entity, spec: EntitySpec, site: Site): void {
  const stored = (names: string[] | undefined, at: Site): Field[] =>
    (names ?? []).flatMap(
      (name, index) => attempt(() => linkStoredField(linker, entity, name, at.at(index))) ?? [],
    );
  const { identity, partition, onSave, afterSave } = spec;
  site.at('forms').each(spec.forms, (form, _, at) => linkInputs(linker, entity, form, at));
  entity.given = stored(spec.import?.given, site.at('import', 'given'));
  entity.headerWords = spec.import;
  entity.onSave = attempt(
    () => onSave && site.at('onSave').expect(onSave, linker.parts.saveRules, 'save rule'),
  );
  entity.afterSave = attempt(() =>
    afterSave
      ? [afterSave].flat().map((name) => site.at('afterSave').expect(name, linker.parts.effects, 'effect'))
      : undefined,
  );
  entity.lifecycles = linkLifecycles(linker, entity, spec, site);
  entity.rollups = linkRollups(linker, entity, spec, site);
  entity.identity = attempt(
    () =>
      identity && {
        fields: stored(identity.fields, site.at('identity', 'fields')),
        where: linkWhere(linker, entity, identity.where, site.at('identity', 'where')),
        otherwise: linker.text(identity.otherwise, site.at('identity', 'otherwise')),
        rule:
          identity.rule &&
          site.at('identity', 'rule').expect(identity.rule, linker.parts.identityRules, 'identity rule'),
      },
  );
  entity.partition = attempt(
    () =>
      partition && {
        by: linkStoredField(linker, entity, partition.by, site.at('partition', 'by')),
        shard: linkStoredField(linker, entity, partition.shard, site.at('partition', 'shard')),
      },
  );
  entity.locks = site.at('locks').each(spec.locks, (lock, _, at) => {
    linker.audience(lock.for, at.at('for'));
    return {
      audience: lock.for,
      when: linkWhere(linker, entity, lock.when, at.at('when')),
      fields: stored(lock.fields, at.at('fields')),
      reason: linker.text(lock.reason, at.at('reason')),
    };
  });
  for (const field of entity.fields.values()) {
    const { name, fixed } = field;
    const when =
      typeof fixed === 'string'
        ? attempt(() => linker.rule(entity, fixed, site.at('fields', name, 'fixed')))
        : fixed && ALWAYS;
    if (when) entity.locks.unshift({ when, fields: [field], reason: '' });
  }
}

export function linkEntity(
  linker: Linker,
  endpoints: Endpoints,
  { name, spec, site }: Document<EntitySpec>,
): Entity {
  const entity = linker.entity(name, site);
  const field = (key: 'label' | 'otherNames' | 'parent', fallback?: string): Field | undefined => {
    const fieldName = spec[key] ?? fallback;
    return fieldName ? attempt(() => linker.field(entity, fieldName, site.at(key))) : undefined;
  };
  linker.text(spec.title, site.at('title'));
  if (!spec.table === !spec.store) site.report('Give "table" or "store", and not both.');
  attempt(() => spec.store && site.at('store').expect(spec.store, linker.parts.stores, 'store'));
  site.at('fields').each(spec.fields, (_, key, at) => {
    if (entity.fields.has(key)) at.fail(`Every entity has "${key}" already. Remove it.`);
    entity.fields.set(key, linker.field(entity, key, at));
  });
  site.at('rules').each(spec.rules, (_, key, at) => linker.rule(entity, key, at));
  entity.label = field('label', Object.keys(spec.fields)[0]) ?? entity.id;
  entity.otherNames = field('otherNames');
  entity.parent = field('parent');
  if (entity.parent && entity.parent.target !== entity)
    site.at('parent').report(`It must be a ref to ${name}.`);
  entity.retired = attempt(() => linker.retired(entity));
  entity.closed = attempt(() => linkClosed(linker, entity, spec, site.at('closed')));
  entity.scope = linkScope(linker, entity, spec.scope, site.at('scope'));
  entity.withheld = site.at('withheld').each(spec.withheld, ({ when, fields, outside }, _, at) => ({
    when: linkWhere(linker, entity, when, at.at('when')),
    outside: outside && linkWithin(linker, entity, outside, at.at('outside')),
    fields: fields?.map((each, index) => linker.field(entity, each, at.at('fields', index))),
  }));
  linkWriting(linker, entity, spec, site);

  site.at('dropdowns').each(spec.dropdowns, (dropdownSpec, key, at) => {
    const sort = dropdownSpec.sort ?? { field: 'id' };
    const value = dropdownSpec.value ? linker.field(entity, dropdownSpec.value, at.at('value')) : undefined;
    const dropdown = {
      ...linkList(linker, entity, { ...dropdownSpec, sort }, at, `/api/options/${name}/${key}`),
      value,
      grant: dropdownSpec.grant,
      notes: dropdownSpec.notes?.map((note) =>
        at.at('notes').expect(note, Object.keys(dropdownSpec.columns ?? {}), 'column'),
      ),
    };
    linker.audience(dropdownSpec.grant, at.at('grant'));
    const shown = compact([entity.label, entity.parent, value]);
    dropdown.columns = [
      ...shown.map((each) => ({ name: each.name, title: each.title, field: each })),
      ...dropdown.columns,
    ];
    entity.dropdowns.set(key, dropdown);
    endpoints.addReader(dropdown.address, { kind: 'dropdown', dropdown }, at);
  });
  entity.detail = spec.detail && linkDetail(linker, endpoints, entity, spec.detail, site.at('detail'));
  return entity;
}
