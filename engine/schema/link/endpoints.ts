import { isEqual, mapKeys } from 'lodash-es';
import type { SourceLocation } from '../load/source-location.ts';
import type { Address, Catalog, ReadEndpoint, WriteAction, WriteEndpoint } from '../model.ts';
import { prefixOfPath } from './api-prefixes.ts';

export function writerKey(method: string, path: string): string {
  return `${method} ${path.toLowerCase()}`;
}

/**
 * Finds a parameter that the address fixes and the other endpoint uses as a filter. A search there would be routed
 * here.
 */
function filterFixedBy({ params }: Address, reader: ReadEndpoint): string | undefined {
  const filters = reader.kind === 'page' ? reader.page.list.filters : [];
  const taken = filters.flatMap((filter) => filter.params.map((param) => param.toLowerCase()));
  return Object.keys(params).find((param) => taken.includes(param.toLowerCase()));
}

/** Whether the fixed parameters of two writes differ, so that no request can match both. */
function haveDistinctParams(one: WriteAction, other: WriteAction): boolean {
  return Object.entries(one.params).some(([name, value]) => (other.params[name] ?? value) !== value);
}

/** Collects the endpoints of a catalog, and reports two that claim the same address. */
export class Endpoints {
  readonly readers: Catalog['readers'] = new Map();
  readonly writers: Catalog['writers'] = new Map();
  private readonly files = new Map<Address, string>();

  private readonly publicRoutes = new Map<string, string>();

  constructor(
    private readonly codePaths: string[],
    readonly apiPrefixes: Catalog['apiPrefixes'] = new Map(),
  ) {}

  /** Returns a copy that can be extended without changing this one. */
  copy(): Endpoints {
    const copy = new Endpoints(this.codePaths, this.apiPrefixes);
    this.readers.forEach((all, key) => copy.readers.set(key, all));
    this.writers.forEach((all, key) => copy.writers.set(key, [...all]));
    this.files.forEach((file, address) => copy.files.set(address, file));
    this.publicRoutes.forEach((file, route) => copy.publicRoutes.set(route, file));
    return copy;
  }

  addReader(address: Address, reader: ReadEndpoint, owner: SourceLocation): void {
    for (const path of address.also) this.addReader({ ...address, path, also: [] }, reader, owner);
    const location = owner.at('endpoint');
    const key = address.path.toLowerCase();
    const others = this.readers.get(key) ?? [];
    const paramsOf = ({ params }: Address): object => mapKeys(params, (_, name) => name.toLowerCase());
    this.checkPath(address.path, location.at('path'));
    for (const { address: other, reader: otherReader } of others) {
      const conflictingParam = filterFixedBy(address, otherReader) ?? filterFixedBy(other, reader);
      const clash = `${address.path} is also read by ${this.files.get(other)}`;
      if (isEqual(paramsOf(other), paramsOf(address))) {
        location.at('path').report(`${clash}. Use another path, or tell them apart with "params".`);
      } else if (conflictingParam) {
        location
          .at('params')
          .report(
            `${clash}, and ${conflictingParam} is a filter of one and fixed in the other. Use another path.`,
          );
      } else if (other.isDefault && address.isDefault) {
        location.at('default').report(`${clash}, which is its default too. Keep one "default".`);
      }
    }
    this.files.set(address, location.position.file);
    this.readers.set(key, [...others, { address, reader }]);
  }

  /** Several pages may share a write, as long as it does the same kind of thing to the same entity. */
  addWriter(path: string, writer: WriteEndpoint, location: SourceLocation): void {
    const { action } = writer;
    const key = writerKey(action.method, path);
    const others = this.writers.get(key) ?? [];
    const differs = (other: WriteEndpoint): boolean =>
      other.action.entity !== action.entity ||
      other.action.kind !== action.kind ||
      other.action.transition !== action.transition ||
      !isEqual(other.action.set, action.set);
    // The earlier writes agree with the first or have been reported, so one comparison is enough.
    const other = others.find((each) => !haveDistinctParams(each.action, action));
    this.checkPath(path, location);
    if (other && differs(other))
      location.report(`${key} does something else on ${other.page.id}. Use another path.`);
    others.push(writer);
    this.writers.set(key, others);
  }

  addPublicRoute(route: string, location: SourceLocation): void {
    const other = this.publicRoutes.get(route.toLowerCase());
    if (other) location.report(`${route} also opens ${other}. Use another address.`);
    this.publicRoutes.set(route.toLowerCase(), location.position.file);
  }

  isHandledByCode(path: string): boolean {
    const lower = path.toLowerCase();
    return this.codePaths.some((each) =>
      each.endsWith('/') ? lower.startsWith(each) : lower === each.toLowerCase(),
    );
  }

  private checkPath(path: string, location: SourceLocation): void {
    if (!this.apiPrefixes.has(prefixOfPath(path)))
      location.report(
        `No module declares the prefix of ${path}. Use a path under /api/, or add the prefix to "apiPrefixes" in module.json.`,
      );
    if (this.isHandledByCode(path))
      location.report(`${path} is answered by the server's own code, or by a plugin. Use another path.`);
  }
}
