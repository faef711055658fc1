/**
 * Lays administrators' edits over a region's linked schemas. An edit that names what a later release no longer has
 * is passed over, so nothing that was stored can keep a server from starting.
 */
import { attempt, groupBy, isError } from 'lodash-es';
import { inForce } from '../division.ts';
import { BadValue } from '../field-types/field-type.ts';
import { typeOf } from '../field-types/index.ts';
import type { Scalar } from '../json.ts';
import type { Catalog, Page, Parameter } from '../model.ts';
import { outlineOf } from '../outline.ts';
import { configureColumns } from './columns.ts';
import type { ColumnEdit, Edits, MenuEdit, ParameterEdit, Switch } from './edits.ts';
import { configureRoles } from './roles.ts';

function configureParameters({ parameters }: Catalog, edits: ParameterEdit[]): Catalog['parameters'] {
  const configured = new Map(parameters);
  for (const { name, value } of edits) {
    const parameter = parameters.get(name);
    const read = parameter && attempt(() => readParameter(value, parameter));
    if (parameter && !isError(read)) configured.set(name, { ...parameter, value: read as Scalar });
  }
  return configured;
}

/** Reads a parameter's value as it is typed. Throws a BadValue if it does not fit. */
export function readParameter(text: string, parameter: Parameter): Scalar {
  const value = typeOf(parameter).fromCell?.(text, parameter) ?? text;
  const { min = -Infinity, max = Infinity } = parameter;
  if (Number(value) < min) throw new BadValue('不能小于 {limit}', { limit: min });
  if (Number(value) > max) throw new BadValue('不能大于 {limit}', { limit: max });
  return value;
}

/** The narrowest division's switch decides. */
function configureSwitches({ disabled, pages }: Catalog, switches: Switch[]): Catalog['disabled'] {
  const off = new Set(disabled);
  for (const { page, enabled } of switches) {
    if (enabled || pages.get(page)?.isEssential) off.delete(page);
    else off.add(page);
  }
  return off;
}

function configurePages({ pages }: Catalog, columns: ColumnEdit[], menu: MenuEdit[]): Catalog['pages'] {
  const configured = new Map(pages);
  const change = (id: string, changed: (page: Page) => Partial<Page>): void => {
    const page = configured.get(id);
    if (page) configured.set(id, { ...page, ...changed(page) });
  };
  for (const config of Object.values(
    groupBy(columns, ({ divisionCode, page }) => `${page} ${divisionCode}`),
  )) {
    change(config[0]?.page ?? '', ({ list }) => ({
      list: { ...list, columns: configureColumns(list.columns, config) },
    }));
  }
  for (const { node, title } of menu) if (title) change(node, () => ({ title }));
  return configured;
}

export function configure(catalog: Catalog, edits: Edits, division: string | undefined): Catalog {
  const menu = inForce(edits.menu, division);
  const pages = configurePages(catalog, inForce(edits.columns, division), menu);
  const settings = { cityCode: division?.slice(0, 4) ?? '', ...catalog.region.settings };
  return {
    ...catalog,
    region: { ...catalog.region, code: division, settings },
    parameters: configureParameters(catalog, inForce(edits.parameters, division)),
    pages,
    disabled: configureSwitches(catalog, inForce(edits.switches, division)),
    roles: configureRoles(catalog, edits.roles, division),
    outline: outlineOf(catalog.menu, pages, menu),
  };
}
