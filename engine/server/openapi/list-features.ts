/** The parameters and replies that pages, details and dropdowns have in common. */
import { map, mapValues, uniq } from 'lodash-es';
import { canBeRevealed } from '../../schema/access.ts';
import { isFile } from '../../schema/field-types/index.ts';
import { extraFieldsOf } from '../../schema/fields.ts';
import type { Address, Column, List } from '../../schema/model.ts';
import type { Properties, Schema } from '../../schema/openapi.ts';
import type { Translate } from '../../schema/messages.ts';
import { MAX_PAGE_SIZE } from '../../schema/protocol.ts';
import type { OperationVariant } from './description.ts';
import { listOf, objectOf, oneOf, orNull, TEXT, INTEGER } from './json-schemas.ts';
import type { RouteDescription } from '../request-context.ts';

/** An optional feature of a read, such as sorting, with the parameters and replies that it adds. */
export type ListFeature = Pick<RouteDescription, 'replies' | 'files'> & { params?: Properties };

/** The description of a reader, shared by all of its addresses. */
export interface ReadDescription extends Pick<
  OperationVariant,
  'tag' | 'summary' | 'description' | 'page' | 'errors'
> {
  token?: OperationVariant['token'];
  /** The parameters that it cannot do without. */
  requiredParams?: Properties;
  features: ListFeature[];
}

const POSITIVE_INTEGER = { ...INTEGER, minimum: 1 };

export function listReply($id: string, title: string, row: Schema, more: Properties = {}): Schema {
  return {
    $id,
    title,
    ...objectOf({ totalCount: INTEGER, list: listOf({ $id: `${$id}.Row`, ...row }), ...more }),
  };
}

/** A parameter that takes one of the names. It is left out if there are none. */
export function choiceParam(name: string, title: string, names: string[], several = false): Properties {
  const one = oneOf(uniq(names));
  return names.length > 0 ? { [name]: { title, ...(several ? listOf(one) : one) } } : {};
}

export function pagingFeature(t: Translate): ListFeature {
  const params = {
    PageIndex: { $id: 'PageIndex', title: t('第几页，从 1 起'), ...POSITIVE_INTEGER },
    CountPerPage: {
      $id: 'CountPerPage',
      title: t('每页的条数'),
      ...POSITIVE_INTEGER,
      maximum: MAX_PAGE_SIZE,
    },
  };
  return { params };
}

export function sortFeature(columns: Column[], t: Translate): ListFeature {
  const names = map(columns, ({ name, sortable }) => (sortable ? name : [])).flat();
  const SortOrder = { $id: 'SortOrder', title: t('排序的方向'), ...oneOf(['asc', 'desc']) };
  return names.length > 0
    ? { params: { ...choiceParam('SortField', t('按哪一列排序'), names), SortOrder } }
    : {};
}

export function extraFieldsFeature({ filters }: List, t: Translate): ListFeature {
  return {
    params: choiceParam('ExtraFields', t('另外返回的字段'), map(extraFieldsOf(filters), 'name'), true),
  };
}

export function downloadFeature({ columns }: List, t: Translate): ListFeature {
  const names = columns.filter(({ field }) => isFile(field)).map(({ name }) => name);
  const params = {
    FileRow: { $id: 'FileRow', title: t('改为下载这一行的文件'), ...POSITIVE_INTEGER },
    ...choiceParam('FileColumn', t('文件所在的列'), names),
    FileIndex: { $id: 'FileIndex', title: t('第几个文件，从 1 起'), ...POSITIVE_INTEGER },
  };
  return names.length > 0 ? { params, files: ['image/png', 'image/jpeg', 'application/pdf'] } : {};
}

export function revealFeature({ columns }: List, t: Translate): ListFeature {
  const personal = columns.filter(({ field }) => canBeRevealed(field));
  const values = personal.map(({ name, title }) => [name, { title: t(title), ...orNull(TEXT) }] as const);
  const RevealRow = {
    $id: 'RevealRow',
    title: t('改为返回这一行未打码的个人信息，并记入日志'),
    ...POSITIVE_INTEGER,
  };
  const reply = { title: 'RevealRow', ...objectOf({ id: INTEGER, ...Object.fromEntries(values) }) };
  return personal.length > 0 ? { params: { RevealRow }, replies: [reply] } : {};
}

export function fixedParams(params: Address['params'], title: string): Properties {
  return mapValues(params, (value) => ({ title, ...oneOf([value]) }));
}
