/** Describes the addresses that schemas declare for reading: one function for each kind of reader. */
import { omit } from 'lodash-es';
import { isGranted } from '../../schema/access.ts';
import { PUBLIC } from '../../schema/caller.ts';
import { getOrThrow } from '../../schema/fields.ts';
import type { Address, Page, ReadEndpoint } from '../../schema/model.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import { tagOf, type OperationVariant } from './description.ts';
import { describeRecord, describeTab, describeTimeline } from './detail-reads.ts';
import { describeDropdown } from './dropdown-reads.ts';
import { fixedParams, type ReadDescription } from './list-features.ts';
import { pageFeatures } from './page-reads.ts';
import { contextForPage } from './page-schemas.ts';
import { listOf, objectOf, oneOf, TEXT } from './json-schemas.ts';

function describePage(page: Page, given: ViewContext): ReadDescription | undefined {
  const context = contextForPage(page, given);
  const { catalog, caller, t } = context;
  if (!isGranted(catalog, caller, page)) return undefined;
  return {
    page,
    tag: tagOf(page, context),
    summary: t(page.title),
    description: page.description && t(page.description),
    token: page.publicRoute ? 'ignored' : 'needed',
    errors: page.upstream && [502, 504],
    features: pageFeatures(page, context),
  };
}

function describeReader(reader: ReadEndpoint, context: ViewContext): ReadDescription | undefined {
  switch (reader.kind) {
    case 'page':
      return describePage(getOrThrow(context.catalog.pages, reader.page.id), context);
    case 'record':
      return describeRecord(reader.record, context);
    case 'tab':
      return describeTab(reader.owner, reader.rows, context);
    case 'timeline':
      return describeTimeline(reader.owner, reader.timeline, context);
    case 'dropdown':
      return describeDropdown(reader.dropdown, context);
    case 'dictionary': {
      const option = objectOf({ id: oneOf(reader.options.map(({ value }) => value)), name: TEXT });
      return { tag: context.t('下拉选项'), token: 'optional', features: [{ replies: [listOf(option)] }] };
    }
  }
}

function toVariant(
  address: Address,
  isAlone: boolean,
  read: ReadDescription,
  { caller, t }: ViewContext,
): OperationVariant {
  const { requiredParams, features, token = caller.kind === PUBLIC ? 'optional' : 'needed' } = read;
  const fixed = fixedParams(address.params, t('选择页面'));
  const ignored = address.accepts.map((name) => [name, { title: t('不起作用'), ...TEXT }] as const);
  const offered = features.flatMap(({ params = {} }) => Object.entries(params));
  return {
    ...omit(read, 'requiredParams', 'features'),
    method: 'GET',
    path: address.path,
    fixed: address.params,
    token,
    query: objectOf(
      { ...(!isAlone && !address.isDefault && fixed), ...requiredParams },
      { ...fixed, ...Object.fromEntries([...offered, ...ignored]) },
    ),
    replies: features.flatMap(({ replies = [] }) => replies),
    files: features.flatMap(({ files = [] }) => files),
  };
}

export function describeReads(context: ViewContext): OperationVariant[] {
  const { readers, pages } = context.catalog;
  const ofPlugins = [...pages.values()]
    .filter(({ hasSource, upstream, dashboard }) => !hasSource && !upstream && !dashboard)
    .map((page) => [{ address: page.list.address, reader: { kind: 'page', page } as const }]);
  return [...readers.values(), ...ofPlugins].flatMap((sharing) =>
    sharing.flatMap(({ address, reader }) => {
      const read = describeReader(reader, context);
      return read ? toVariant(address, sharing.length === 1, read, context) : [];
    }),
  );
}
