import { isEqual, mapKeys } from 'lodash-es';
import type { Site } from '../load/site.ts';
import type { Address, Catalog, Reader, Writer } from '../model.ts';

export function writerKey(method: string, path: string): string {
  return `${method} ${path.toLowerCase()}`;
}

/** Collects who answers which address, and reports two that claim the same one. */
export class Endpoints {
  readonly readers: Catalog['readers'] = new Map();
  readonly writers: Catalog['writers'] = new Map();
  private readonly files = new Map<Address, string>();

  constructor(private readonly codePaths: string[]) {}

  addReader(address: Address, reader: Reader, owner: Site): void {
    const site = owner.at('endpoint');
    const key = address.path.toLowerCase();
    const others = this.readers.get(key) ?? [];
    const paramsOf = ({ params }: Address): object => mapKeys(params, (_, name) => name.toLowerCase());
    this.checkFree(address.path, site.at('path'));
    for (const { address: other } of others) {
      const clash = `${address.path} is also read by ${this.files.get(other)}`;
      if (isEqual(paramsOf(other), paramsOf(address))) {
        site.at('path').report(`${clash}. Use another path, or tell them apart with "params".`);
      } else if (other.isDefault && address.isDefault) {
        site.at('default').report(`${clash}, which is its default too. Keep one "default".`);
      }
    }
    this.files.set(address, site.place.file);
    this.readers.set(key, [...others, { address, reader }]);
  }

  /** Several pages may share a write, as long as it does the same kind of thing to the same entity. */
  addWriter(writer: Writer, site: Site): void {
    const { page, action } = writer;
    const key = writerKey(action.method, action.path);
    const others = this.writers.get(key) ?? [];
    const differs = (other: Writer): boolean =>
      other.page.list.entity !== page.list.entity ||
      other.action.kind !== action.kind ||
      !isEqual(other.action.set, action.set);
    const other = others.find(differs);
    this.checkFree(action.path, site);
    if (other) site.report(`${key} does something else on ${other.page.id}. Use another path.`);
    this.writers.set(key, [...others, writer]);
  }

  isAnsweredByCode(path: string): boolean {
    const lower = path.toLowerCase();
    return this.codePaths.some((each) =>
      each.endsWith('/') ? lower.startsWith(each) : lower === each.toLowerCase(),
    );
  }

  private checkFree(path: string, site: Site): void {
    if (this.isAnsweredByCode(path))
      site.report(`${path} is answered by the server's own code. Use another path.`);
  }
}
