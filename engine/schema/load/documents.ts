import { castArray, get, has, once, uniq } from 'lodash-es';
import type { Json, JsonObject } from '../json.ts';
import type * as specs from '../spec.generated.ts';
import type { DocumentKind, Layer } from './layers.ts';
import { mergePatch } from './merge-patch.ts';
import { validateDocument, validateRegionKey } from './meta.ts';
import type { Problem } from './problem.ts';
import { tryLink, LinkAborted, SourceLocation } from './source-location.ts';

interface Specs {
  entity: specs.EntitySpec;
  dictionary: specs.DictionarySpec;
  page: specs.PageSpec;
  dashboard: specs.DashboardSpec;
  role: specs.RoleSpec;
  organisation: specs.OrganisationSpec;
  locale: specs.LocaleSpec;
  menu: specs.MenuSpec;
  module: specs.ModuleSpec;
  region: specs.RegionSpec;
}

export interface Document<Spec> {
  name: string;
  spec: Spec;
  location: SourceLocation;
}

/** What each kind of document may extend. */
const BASES: Partial<Record<DocumentKind, DocumentKind>> = { page: 'template', entity: 'trait' };

/** A cached merge of some layers. `over` caches the result of merging each further layer on top of it. */
interface MergeCacheNode {
  json: Json;
  over: WeakMap<Layer, MergeCacheNode>;
}

/**
 * The cache is shared by all regions and reloads, and an entry lives as long as its layer. Its objects must never be
 * mutated.
 */
const MERGE_CACHE_ROOT: MergeCacheNode = { json: {}, over: new WeakMap() };

/** One region's files, merged into documents that fit their meta-schemas. */
export class Documents {
  private readonly merged = new Map<string, Document<unknown> | undefined>();

  private readonly byKind = new Map<DocumentKind, Map<string, Layer[]>>();

  constructor(
    private readonly layers: Layer[],
    private readonly problems: Problem[],
  ) {
    for (const layer of layers) {
      const byName = this.byKind.get(layer.kind) ?? new Map<string, Layer[]>();
      this.byKind.set(layer.kind, byName.set(layer.name, [...(byName.get(layer.name) ?? []), layer]));
    }
    // A template is checked as part of each page that uses it; a cycle is reported even if none does.
    for (const name of this.names('template'))
      tryLink(() => this.withTemplates('template', this.layersOf('template', name), [name]));
  }

  names(kind: DocumentKind): string[] {
    return [...(this.byKind.get(kind)?.keys() ?? [])];
  }

  all<Kind extends keyof Specs>(kind: Kind): Document<Specs[Kind]>[] {
    return this.names(kind).flatMap((name) => this.find(kind, name) ?? []);
  }

  /** Gets the document that another document refers to, and reports a problem at the reference if there is none. */
  get<Kind extends keyof Specs>(kind: Kind, name: string, location: SourceLocation): Document<Specs[Kind]> {
    const document = this.find(kind, location.expect(name, this.names(kind), kind));
    if (!document) throw new LinkAborted();
    return document;
  }

  find<Kind extends keyof Specs>(kind: Kind, name: string): Document<Specs[Kind]> | undefined {
    const key = `${kind} ${name}`;
    if (!this.merged.has(key))
      this.merged.set(
        key,
        tryLink(() => this.assemble(kind, name)),
      );
    return this.merged.get(key) as Document<Specs[Kind]> | undefined;
  }

  /** Merges a page's layers and templates, even if the result is not a complete page. */
  mergedPage(name: string): JsonObject {
    return this.merge(this.withTemplates('page', this.layersOfLastPage(this.layersOf('page', name)), []));
  }

  /** Merges an entity's own layers, even if the result is not a complete entity. */
  mergedEntity(name: string): Partial<specs.EntitySpec> {
    return this.merge(this.layersOf('entity', name));
  }

  /**
   * Whether a later file has changed or replaced the document. References that were written for the original may then
   * not fit.
   */
  isPatched(kind: DocumentKind, name: string): boolean {
    return this.layersOf(kind, name).length > 1;
  }

  /** Whether the page was made in the designer, and no file has taken its name. */
  isDesigned(name: string): boolean {
    return this.layersOf('page', name).every(({ isEdit }) => isEdit);
  }

  /** The module whose file declares the page. Later modules may have patched it. */
  moduleOfPage(name: string): string | undefined {
    return this.layersOfLastPage(this.layersOf('page', name))[0]?.module;
  }

  /** The names of the actions in any page or template, whether or not a later layer removes them. */
  readonly actionsEverDeclared = once((): string[] =>
    uniq(
      this.layers.flatMap(({ json }) =>
        [json.actions, json.rowActions].flatMap((actions) => Object.keys(actions ?? {})),
      ),
    ),
  );

  /** The keys that the modules add to region.json. */
  readonly regionKeys = once((): Record<string, specs.RegionKeySpec> => {
    const keys = this.all('module').flatMap(({ spec, location }) =>
      location.at('regionKeys').each(spec.regionKeys, (schema, name, at) => {
        const problem = validateRegionKey(name, schema);
        return problem ? at.fail(problem) : ([name, schema] as const);
      }),
    );
    return Object.fromEntries(keys);
  });

  private assemble(kind: keyof Specs, name: string): Document<unknown> | undefined {
    const own =
      kind === 'page' ? this.layersOfLastPage(this.layersOf(kind, name)) : this.layersOf(kind, name);
    const layers = kind in BASES ? this.withTemplates(kind, own, []) : own;
    const location = new SourceLocation(this.problems, layers);
    const moreKeys = kind === 'region' ? this.regionKeys() : undefined;
    const spec = layers.length > 0 && validateDocument(this.merge(layers), kind, location, moreKeys);
    return spec ? { name, spec, location } : undefined;
  }

  private layersOf(kind: DocumentKind, name: string): Layer[] {
    return this.byKind.get(kind)?.get(name) ?? [];
  }

  /**
   * A file that declares a complete page of another entity replaces the earlier layers, because they share only its
   * name.
   */
  private layersOfLastPage(layers: Layer[]): Layer[] {
    const pageOf = (some: Layer[]): JsonObject => this.merge(this.withTemplates('page', some, []));
    const replacesPage = (layer: Layer, index: number): boolean => {
      if (index === 0) return true;
      const [page, earlierPage] = [pageOf([layer]), pageOf(layers.slice(0, index))];
      const isComplete = ['kind', 'source.entity', 'columns'].every((path) => has(page, path));
      return isComplete && get(page, 'source.entity') !== get(earlierPage, 'source.entity');
    };
    return layers.slice(layers.findLastIndex(replacesPage));
  }

  /**
   * A template is merged once. Its pages share the objects that they do not change, so those are also linked only once.
   */
  private merge(layers: Layer[]): JsonObject {
    const over = (below: MergeCacheNode, layer: Layer): MergeCacheNode => {
      const merged = below.over.get(layer) ?? {
        json: mergePatch(below.json, layer.json),
        over: new WeakMap(),
      };
      below.over.set(layer, merged);
      return merged;
    };
    return layers.reduce(over, MERGE_CACHE_ROOT).json as JsonObject;
  }

  /** Each template becomes a layer, so that a null in any later file can remove what it declares. */
  private withTemplates(kind: DocumentKind, own: Layer[], ancestors: string[]): Layer[] {
    const base = BASES[kind] ?? kind;
    const location = new SourceLocation(this.problems, own).at('extends');
    const inherited = castArray(own.findLast(({ json }) => 'extends' in json)?.json.extends ?? []).flatMap(
      (each) => {
        const template = location.expect(String(each), this.names(base), base);
        const chain = [...ancestors, template];
        if (ancestors.includes(template))
          location.fail(`A cycle of templates: ${chain.join(' > ')}. Remove one "extends".`);
        return this.withTemplates(base, this.layersOf(base, template), chain);
      },
    );
    return uniq([...inherited, ...own]);
  }
}
