/** Gives a detail a tab for each owned many that none of its own tabs lists. */
import { isSingleValued, labelFieldOf } from '../fields.ts';
import { type SourceLocation, tryLink } from '../load/source-location.ts';
import type { Column, Detail, Entity, Field, Owner, TabRows } from '../model.ts';
import { keyFilter } from './detail.ts';
import type { Endpoints } from './endpoints.ts';
import type { Linker } from './linker.ts';
import { linkList } from './list.ts';
import { linkValueField } from './text-template.ts';

/** A ref is shown by its row's label, unless another field does that already. */
function shownField(
  linker: Linker,
  lines: Entity,
  field: Field,
  location: SourceLocation,
): Field | undefined {
  if (!field.target) return field;
  if (field.origin.kind !== 'column' || labelFieldOf(lines, field) !== field) return undefined;
  return linkValueField(linker, lines, `${field.name}.${field.target.label.name}`, location);
}

function defaultColumns(linker: Linker, lines: Entity, { ref }: Owner, location: SourceLocation): Column[] {
  const isAboutParent = ({ origin }: Field): boolean => origin.kind === 'from' && origin.path[0] === ref;
  return [...lines.fields.values()]
    .filter((field) => field !== lines.id && field !== ref && !isAboutParent(field))
    .filter((field) => (isSingleValued(field) || field.origin.kind === 'ordinal') && !field.stamp)
    .flatMap((field) => {
      const shown = shownField(linker, lines, field, location);
      return shown
        ? { name: field.name, title: field.title, unit: shown.unit, width: shown.width, field: shown }
        : [];
    });
}

function addTab(linker: Linker, endpoints: Endpoints, lines: Entity, owner: Owner, { tabs }: Detail): void {
  const { entity: parent, many, ref } = owner;
  const location = linker.documentOf(parent)?.location.at('fields', many.name);
  if (!location || tabs.some(({ name, rows }) => name === many.name || rows?.by === ref)) return;
  const path = `/api/detail/${parent.name}/${many.name}`;
  const columns = defaultColumns(linker, lines, owner, location);
  const list = { ...linkList(linker, lines, { sort: { field: 'id' } }, location, path), columns };
  const rows: TabRows = { list, layout: 'table', by: ref, keys: [keyFilter('Id', parent.id)] };
  endpoints.addReader(list.address, { kind: 'tab', owner: parent, rows }, location);
  // The lines belong with the row's own values, before its history and other related rows.
  const firstRelated = tabs.findIndex((tab) => (tab.rows && !tab.rows.list.entity.owner) ?? tab.timeline);
  tabs.splice(firstRelated < 1 ? tabs.length : firstRelated, 0, {
    name: many.name,
    title: many.title,
    columns,
    rows,
  });
}

export function linkLineTabs(linker: Linker, endpoints: Endpoints, entities: Entity[]): void {
  for (const lines of entities) {
    const { owner } = lines;
    const detail = owner?.entity.detail;
    if (owner && detail) tryLink(() => addTab(linker, endpoints, lines, owner, detail));
  }
}
