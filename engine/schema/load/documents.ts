import { castArray, uniq } from 'lodash-es';
import type { Json, JsonObject } from '../json.ts';
import type * as specs from '../spec.generated.ts';
import type { DocumentKind, Layer } from './layers.ts';
import { mergePatch } from './merge-patch.ts';
import { conforms } from './meta.ts';
import type { Problem } from './problem.ts';
import { attempt, Broken, Site } from './site.ts';

interface Specs {
  entity: specs.EntitySpec;
  dictionary: specs.DictionarySpec;
  page: specs.PageSpec;
  role: specs.RoleSpec;
  locale: specs.LocaleSpec;
  menu: specs.MenuSpec;
  region: specs.RegionSpec;
}

export interface Document<Spec> {
  name: string;
  spec: Spec;
  site: Site;
}

function merge(layers: Layer[]): JsonObject {
  return layers.reduce<Json>((merged, layer) => mergePatch(merged, layer.json), {}) as JsonObject;
}

/** One region's files, merged into documents that fit their meta-schemas. */
export class Documents {
  private readonly merged = new Map<string, Document<unknown> | undefined>();

  constructor(
    private readonly layers: Layer[],
    private readonly problems: Problem[],
  ) {
    // A template is checked as part of each page that uses it; a cycle is reported even if none does.
    for (const name of this.names('template')) attempt(() => this.withTemplates('template', name, [name]));
  }

  names(kind: DocumentKind): string[] {
    return uniq(this.layers.filter((layer) => layer.kind === kind).map((layer) => layer.name));
  }

  all<Kind extends keyof Specs>(kind: Kind): Document<Specs[Kind]>[] {
    return this.names(kind).flatMap((name) => this.find(kind, name) ?? []);
  }

  /** The document that another one names at `site`. */
  get<Kind extends keyof Specs>(kind: Kind, name: string, site: Site): Document<Specs[Kind]> {
    const document = this.find(kind, site.expect(name, this.names(kind), kind));
    if (!document) throw new Broken();
    return document;
  }

  find<Kind extends keyof Specs>(kind: Kind, name: string): Document<Specs[Kind]> | undefined {
    const key = `${kind} ${name}`;
    if (!this.merged.has(key))
      this.merged.set(
        key,
        attempt(() => this.assemble(kind, name)),
      );
    return this.merged.get(key) as Document<Specs[Kind]> | undefined;
  }

  /** The keys under these top-level keys in any page or template, whether or not a later layer removes them. */
  keysEverDeclared(places: string[]): string[] {
    return uniq(this.layers.flatMap(({ json }) => places.flatMap((place) => Object.keys(json[place] ?? {}))));
  }

  private assemble(kind: keyof Specs, name: string): Document<unknown> | undefined {
    const layers = kind === 'page' ? this.withTemplates(kind, name, []) : this.layersOf(kind, name);
    const site = new Site(this.problems, layers);
    const spec = merge(layers);
    return layers.length > 0 && conforms(spec, kind, site) ? { name, spec, site } : undefined;
  }

  private layersOf(kind: DocumentKind, name: string): Layer[] {
    return this.layers.filter((layer) => layer.kind === kind && layer.name === name);
  }

  /** Templates go in as layers of their own, so that a null in any later file removes what they declare. */
  private withTemplates(kind: DocumentKind, name: string, trail: string[]): Layer[] {
    const own = this.layersOf(kind, name);
    const site = new Site(this.problems, own).at('extends');
    const inherited = castArray(merge(own).extends ?? []).flatMap((each) => {
      const template = site.expect(String(each), this.names('template'), 'template');
      const longer = [...trail, template];
      if (trail.includes(template))
        site.fail(`A cycle of templates: ${longer.join(' > ')}. Remove one "extends".`);
      return this.withTemplates('template', template, longer);
    });
    return uniq([...inherited, ...own]);
  }
}
