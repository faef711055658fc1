/** Describes the addresses of a detail: its row, its tabs and its timeline. */
import { compact } from 'lodash-es';
import { canSee, withoutHiddenFields, rowsAllowingAction } from '../../schema/access.ts';
import { PUBLIC } from '../../schema/caller.ts';
import type { Detail, Entity, List, Tab, TabRows, Timeline } from '../../schema/model.ts';
import { REVEAL } from '../../schema/protocol.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import {
  type ListFeature,
  downloadFeature,
  extraFieldsFeature,
  listReply,
  pagingFeature,
  type ReadDescription,
  revealFeature,
  sortFeature,
} from './list-features.ts';
import { filterProperties, objectOf, oneOf, rowSchema, TEXT, INTEGER } from './json-schemas.ts';

const BY_ID = { Id: INTEGER };

const detailOf = ({ detail }: Entity): Detail => detail as Detail;

/** Undefined unless some page of the caller's offers the detail. */
function describeIfGranted(
  owner: Entity,
  tab: Tab | undefined,
  context: ViewContext,
  read: Omit<ReadDescription, 'tag'>,
): ReadDescription | undefined {
  const { catalog, caller, t } = context;
  const titles = compact([detailOf(owner).title, tab?.title]).map((title) => t(title));
  return (
    rowsAllowingAction(catalog, caller, owner, 'detail') && {
      tag: t('详情'),
      summary: titles.join(' · '),
      ...read,
    }
  );
}

function detailFeatures(owner: Entity, list: List, { catalog, caller, t }: ViewContext): ListFeature[] {
  return compact([
    downloadFeature(list, t),
    rowsAllowingAction(catalog, caller, owner, 'detail', REVEAL) && revealFeature(list, t),
  ]);
}

export function describeRecord(record: List, context: ViewContext): ReadDescription | undefined {
  const list = { ...withoutHiddenFields(record, context.caller), filters: [] };
  const { entity } = list;
  const reply = { $id: `${entity.name}.Detail`, title: context.t(entity.title), ...rowSchema(list, context) };
  const features = [{ replies: [reply] }, ...detailFeatures(entity, list, context)];
  return describeIfGranted(entity, undefined, context, { requiredParams: BY_ID, features });
}

export function describeTab(owner: Entity, rows: TabRows, context: ViewContext): ReadDescription | undefined {
  const { caller, t } = context;
  const tab = detailOf(owner).tabs.find((each) => each.rows === rows) as Tab;
  const list = withoutHiddenFields(rows.list, caller);
  const keys = rows.keys.filter(({ field }) => canSee(field, caller));
  const choices = keys.map(({ name }) => name).join(', ');
  const reply = listReply(`${owner.name}.Detail.${tab.name}`, t(tab.title), rowSchema(list, context));
  return describeIfGranted(owner, tab, context, {
    ...(keys.length === 1
      ? { requiredParams: BY_ID }
      : { description: t('此地址需要以下参数之一：{choices}', { choices }) }),
    features: [
      { params: filterProperties([...keys, ...list.filters], t), replies: [reply] },
      pagingFeature(t),
      sortFeature(list.columns, t),
      extraFieldsFeature(list, t),
      ...detailFeatures(owner, list, context),
    ],
  });
}

export function describeTimeline(
  owner: Entity,
  timeline: Timeline,
  context: ViewContext,
): ReadDescription | undefined {
  const { caller, t } = context;
  if (caller.kind === PUBLIC) return undefined;
  const tab = detailOf(owner).tabs.find((each) => each.timeline === timeline) as Tab;
  const anyOf = timeline.events.map(({ name, title, entity, columns }) => {
    const visible = columns.filter(({ field }) => canSee(field, caller));
    const row = rowSchema({ entity, columns: visible, filters: [] }, context);
    return { title: t(title), ...objectOf({ event: oneOf([name]), time: TEXT, row }) };
  });
  const reply = listReply(`${owner.name}.Detail.${tab.name}`, t(tab.title), { anyOf });
  return describeIfGranted(owner, tab, context, {
    requiredParams: BY_ID,
    features: [{ replies: [reply] }, pagingFeature(t)],
  });
}
