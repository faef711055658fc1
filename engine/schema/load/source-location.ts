import { get, has } from 'lodash-es';
import type { Layer } from './layers.ts';
import { pointerTo, type Problem, suggest } from './problem.ts';

/**
 * Aborts the entry that is being linked. Its problem is already reported, so entries that depend on it report nothing
 * more.
 */
export class LinkAborted extends Error {}

export function tryLink<T>(link: () => T): T | undefined {
  try {
    return link();
  } catch (error) {
    if (error instanceof LinkAborted) return undefined;
    throw error;
  }
}

/** A location in a merged document. It knows which file set the value there, and reports problems against that file. */
export class SourceLocation {
  constructor(
    private readonly problems: Problem[],
    private readonly layers: Pick<Layer, 'file' | 'json'>[],
    private readonly keys: string[] = [],
    private readonly prefix = '',
  ) {}

  /** The same location, whose messages begin with `prefix`. It can say where in a long text the problem is. */
  withPrefix(prefix: string): SourceLocation {
    return new SourceLocation(this.problems, this.layers, this.keys, prefix);
  }

  at(...keys: (string | number)[]): SourceLocation {
    return new SourceLocation(this.problems, this.layers, [...this.keys, ...keys.map(String)]);
  }

  /** Whether the last layer that mentions this location sets it to null. That also removes any inherited value. */
  get isRemoved(): boolean {
    return get(this.layerWith(this.keys)?.json, this.keys) === null;
  }

  /** Whether any layer mentions this location, even with a null. */
  get isDeclared(): boolean {
    return this.layerWith(this.keys) !== undefined;
  }

  /** Whether this location is set by a later layer than the first one that has the top-level `key`. */
  isSetAfter(key: string): boolean {
    const first = this.layers.findIndex(({ json }) => key in json);
    return this.layers.slice(first + 1).some(({ json }) => has(json, this.keys));
  }

  get position(): Pick<Problem, 'file' | 'pointer'> {
    const keys = [...this.keys];
    while (keys.length > 0 && !this.layerWith(keys)) keys.pop();
    const layer = this.layerWith(keys) ?? this.layers.at(-1);
    return { file: layer?.file ?? '', pointer: pointerTo(keys) };
  }

  report(message: string, severity: Problem['severity'] = 'error'): void {
    this.problems.push({ severity, ...this.position, message: this.prefix + message });
  }

  fail(message: string): never {
    this.report(message);
    throw new LinkAborted();
  }

  /** Links something optional. If it has any problem, it is left out and the problem is only a warning. */
  optional<T>(link: (location: SourceLocation) => T): T | undefined {
    const found: Problem[] = [];
    const linked = tryLink(() => link(new SourceLocation(found, this.layers, this.keys)));
    for (const problem of found) this.problems.push({ ...problem, severity: 'warning' });
    return found.length === 0 ? linked : undefined;
  }

  /** Fails unless `name` is one of `names`. `what` describes the expected kind of name in the message. */
  expect(name: string, names: Iterable<string>, what: string): string {
    const all = [...names];
    return all.includes(name) ? name : this.fail(`Unknown ${what} "${name}". ${suggest(name, all)}`);
  }

  /** Links each entry of an object, in display order, leaving out the broken ones. */
  each<Spec, T>(
    specs: Record<string, Spec> | undefined,
    link: (spec: Spec, name: string, location: SourceLocation) => T | undefined,
  ): T[] {
    if (!specs) return [];
    this.checkRemovals();
    return this.ordered(specs).flatMap(([name, spec]) => {
      const linked = tryLink(() => link(spec, name, this.at(name)));
      return linked === undefined ? [] : [linked];
    });
  }

  /** Warns about a null that removes nothing, because a misspelt removal would silently leave the entry in place. */
  private checkRemovals(): void {
    const entries = this.layers.flatMap(({ json }) => Object.entries((get(json, this.keys) ?? {}) as object));
    const declared = entries.filter(([, value]) => value !== null).map(([key]) => key);
    for (const [key] of entries.filter(([each]) => !declared.includes(each))) {
      this.at(key).report(`There is no "${key}" to remove. ${suggest(key, declared)}`, 'warning');
    }
  }

  /** The entries in written order, except that an entry with `after` is moved behind that key. */
  private ordered<Spec>(specs: Record<string, Spec>): [string, Spec][] {
    const entries = Object.entries(specs);
    const anchorOf = ([name, spec]: [string, Spec]): string | undefined => {
      if (/^\d+$/.test(name))
        this.at(name).report(`JavaScript reorders the key "${name}". Start it with a letter.`);
      const after: unknown = get(spec, 'after');
      if (typeof after !== 'string' || this.at(after).isRemoved) return undefined;
      return tryLink(() => this.at(name, 'after').expect(after, Object.keys(specs), 'key'));
    };
    const anchors = entries.map(anchorOf);
    if (anchors.every((anchor) => anchor === undefined)) return entries;
    const entriesAfter = (anchor: string | undefined): [string, Spec][] =>
      entries
        .filter((_, index) => anchors[index] === anchor)
        .flatMap((entry) => [entry, ...entriesAfter(entry[0])]);
    const ordered = entriesAfter(undefined);
    const inCycle = entries.filter((entry) => !ordered.includes(entry));
    const names = inCycle.map(([name]) => name);
    if (names[0])
      this.at(names[0], 'after').report(`A cycle of "after" among ${names.join(', ')}. Remove one.`);
    return [...ordered, ...inCycle];
  }

  private layerWith(keys: string[]): Pick<Layer, 'file' | 'json'> | undefined {
    return this.layers.findLast((layer) => has(layer.json, keys));
  }
}
