import type { Page } from '../../schema/model.ts';
import type { Schema } from '../../schema/openapi.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import type { Route } from '../http/request-context.ts';

/** How the OpenAPI document describes a route. The texts are in the reader's language. */
export interface RouteDescription {
  /** The heading that the route is listed under. */
  tag: string;
  summary?: string;
  description?: string;
  query?: Schema;
  body?: Schema;
  /** The body is a multipart form. */
  isUpload?: boolean;
  /** The schema of each JSON reply that it may send. */
  replies?: Schema[];
  /** The media types of its other replies. */
  files?: string[];
  /** Statuses beyond those that any call may get. */
  errors?: number[];
}

/** One use of a method and path. A path that several pages share has several variants. */
export interface OperationVariant extends RouteDescription, Pick<Route, 'method' | 'path'> {
  token: 'needed' | 'optional' | 'ignored' | 'own';
  page?: Page;
  takesIdempotencyKey?: boolean;
  /** The parameters that select this variant. */
  fixed?: Record<string, string>;
}

export const WORKBOOK = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

/** A page's routes are listed under the title of its group. */
export function tagOf({ id }: Page, { catalog, t }: ViewContext): string {
  const [group = ''] = id.split('/');
  return t(catalog.menuTree.find(({ node }) => node === group)?.title ?? group);
}
