import type { Page } from '../../schema/model.ts';
import type { Schema } from '../../schema/openapi.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import type { Route } from '../http/request-context.ts';

/** What the API's document says of a call. Its texts are in the reader's language. */
export interface RouteDescription {
  /** The heading that it stands under. */
  tag: string;
  summary?: string;
  description?: string;
  /** The parameters of the address, as an object. */
  query?: Schema;
  body?: Schema;
  /** The body is a multipart form. */
  isUpload?: boolean;
  /** Each kind of JSON that it may answer with. */
  replies?: Schema[];
  /** The media types of what else it may answer with. */
  files?: string[];
  /** Statuses beyond those that any call may get. */
  errors?: number[];
}

/** One thing that an address does. Where pages share an address, it has several. */
export interface OperationVariant extends RouteDescription, Pick<Route, 'method' | 'path'> {
  token: 'needed' | 'optional' | 'ignored' | 'own';
  page?: Page;
  takesIdempotencyKey?: boolean;
  /** The parameters that tell it from the address's other uses. */
  fixed?: Record<string, string>;
}

export const WORKBOOK = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

/** A page's calls stand under the title of its group. */
export function tagOf({ id }: Page, { catalog, t }: ViewContext): string {
  const [group = ''] = id.split('/');
  return t(catalog.menuTree.find(({ node }) => node === group)?.title ?? group);
}
