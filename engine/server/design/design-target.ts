/**
 * Resolves the page that a request designs: whether the caller may, and its content with and without the region's
 * edit.
 */
import { createHash } from 'node:crypto';
import { find, has, isEqual, omit } from 'lodash-es';
import { canManageRegion, isGranted } from '../../schema/access.ts';
import { MANAGER } from '../../schema/caller.ts';
import type { PageEdit } from '../../schema/configure/published.ts';
import type { JsonObject } from '../../schema/json.ts';
import type { Schemas } from '../../schema/link/schemas.ts';
import { Documents } from '../../schema/load/documents.ts';
import type { Layer } from '../../schema/load/layers.ts';
import { msg } from '../../schema/messages.ts';
import type { Catalog, Page } from '../../schema/model.ts';
import { invalidRegionCode, isRegionCode, NO_REGION } from '../../schema/region-code.ts';
import { RequestError } from '../errors.ts';
import type { Params } from '../params.ts';
import { assertGranted, notAllowed } from '../request-context.ts';
import { catalogFor, type Context } from '../runtime.ts';
import { inDisplayOrder } from '../../schema/design/page-patch.ts';
import type { PageLocation } from '../../schema/design/protocol.ts';

export interface DesignTarget {
  location: PageLocation;
  /** The caller's context, with the region's catalog. */
  context: Context;
  schemas: Schemas;
  /** The region's stored edit, whether or not it is in force. */
  stored?: PageEdit;
  /** The region's layers without that edit. `base` is the page that they merge into. */
  layers: Layer[];
  base?: JsonObject;
  /** The page as it is served now, in display order. */
  current?: JsonObject;
}

function isDesignable(page: Page): boolean {
  const { kind, hasSource, isEssential, publicRoute } = page;
  return kind !== 'plugin' && hasSource && !isEssential && !publicRoute && page.isDesignable;
}

export function designablePages({ catalog, caller }: Context): Page[] {
  return [...catalog.pages.values()].filter((page) => isDesignable(page) && isGranted(catalog, caller, page));
}

/** A page with its templates merged in; undefined if it has no layer. */
export function mergedPage(documents: Documents, id: string): JsonObject | undefined {
  return documents.names('page').includes(id) ? omit(documents.mergedPage(id), 'extends') : undefined;
}

export function contextIn(context: Context, divisionCode: string): Context {
  const { runtime, caller } = context;
  const { codes } = context.catalog.region;
  if (!isRegionCode(codes, divisionCode))
    throw new RequestError('badRequest', invalidRegionCode(codes, divisionCode));
  if (!codes && !canManageRegion(caller, NO_REGION)) throw notAllowed(context);
  if (
    !canManageRegion(caller, divisionCode) ||
    (codes && !runtime.configuration.regionNames.has(divisionCode))
  )
    throw new RequestError('forbidden', msg('地区 {code} 不在您的辖区内', { code: divisionCode }));
  return { ...context, catalog: catalogFor(runtime, divisionCode) };
}

/** The groups that menu.json declares, and those that only a folder of pages makes. */
export function pageGroupsOf({ menu, pages }: Catalog): Catalog['menu']['groups'] {
  const folders = [...pages.keys()].map((id) => id.slice(0, id.indexOf('/')));
  return {
    ...menu.groups,
    ...Object.fromEntries(folders.map((name) => [name, menu.groups[name] ?? { title: name }])),
  };
}

/** Roles grant a page by its name in every region, so a new page cannot have one that any region uses. */
function assertPageIdUnused({ catalog, runtime: { configuration } }: Context, location: PageLocation): void {
  const { page: id } = location;
  const [, group = ''] = /^(\w+)\/[A-Za-z]\w{0,39}$/.exec(id) ?? [];
  if (!Object.hasOwn(pageGroupsOf(catalog), group))
    throw new RequestError(
      'badRequest',
      msg('页面编号应是“分组/名称”，名称以字母开头，只含字母和数字，最多 40 个'),
    );
  const { schemas } = configuration.published;
  const others = [
    ...[undefined, ...schemas.regions].flatMap((region) => [...schemas.catalog(region).pages.keys()]),
    ...configuration.pageEdits.flatMap(({ divisionCode, page, patch }) =>
      has(patch, 'source.entity') && !isEqual({ divisionCode, page }, location) ? page : [],
    ),
  ];
  if (others.some((other) => other.toLowerCase() === id.toLowerCase()))
    throw new RequestError('conflict', msg('页面编号 {id} 已被使用，请换一个', { id }));
}

/** A page whose edit fails `check` is in no catalog, but the roles' edits still name it. */
function isNamedInRoleEdits({ caller, runtime }: Context, { page }: PageLocation): boolean {
  return (
    caller.kind === MANAGER ||
    Boolean(find(runtime.configuration.edits.roles, { name: caller.role })?.pages[page])
  );
}

export function resolveTarget(caller: Context, params: Params): DesignTarget {
  const divisionCode = caller.catalog.region.codes ? params.required('DivisionCode') : NO_REGION;
  const location = { divisionCode, page: params.required('Page') };
  const context = contextIn(caller, location.divisionCode);
  const { configuration } = context.runtime;
  const { schemas } = configuration.published;
  const stored = find<PageEdit>(configuration.pageEdits, location);
  const page = context.catalog.pages.get(location.page);
  if (page && !isDesignable(page))
    throw new RequestError('forbidden', msg('公开页面、必备页面和程序所依赖的页面只能在文件中修改'));
  if (page) assertGranted(context, page);
  else if (!stored) assertPageIdUnused(context, location);
  else if (has(stored.patch, 'source.entity') && !isNamedInRoleEdits(context, location))
    throw notAllowed(context);

  const own = schemas.edits.find(
    ({ region = NO_REGION, name }) => region === divisionCode && name === location.page,
  );
  const layers = schemas.layersOf(location.divisionCode).filter((layer) => layer !== own);
  const current = mergedPage(schemas.pageContext(location.divisionCode).linker.documents, location.page);
  return {
    location,
    context,
    schemas,
    stored,
    layers,
    base: own ? mergedPage(new Documents(layers, []), location.page) : current,
    current: current && inDisplayOrder(current),
  };
}

export function computeBasis({ current }: DesignTarget, latest: number): string {
  return createHash('sha256')
    .update(JSON.stringify([latest, current]))
    .digest('hex')
    .slice(0, 16);
}
