import { isEqual, keyBy, map, sortBy, sum, uniq, uniqBy } from 'lodash-es';
import { isRegionCode, lineageOf } from '../region-code.ts';
import type { SharedLink } from './shared.ts';
import { linkCatalog } from './catalog.ts';
import { checkPluginReferences } from './plugin-references.ts';
import { type Layer, layersFor, parseLayers, type SchemaFile } from '../load/layers.ts';
import { describeProblem, type Problem } from '../load/problem.ts';
import type { Catalog, RegistryNames } from '../model.ts';
import { addOrganisationLayers } from '../load/organisation-layers.ts';
import type { Organisation } from '../organisation.ts';
import type { RegionCodesSpec } from '../spec.generated.ts';

/** All schema files, with the catalog that they give each region. */
export class Schemas {
  /** The codes of the regions that have layers of their own. */
  readonly regions: string[];
  /** The kinds of organisation by name. They are the same in every region. */
  readonly organisations: Map<string, Organisation>;
  private readonly layers: Layer[];
  private readonly parseProblems: Problem[];
  private readonly linked = new Map<string | undefined, ReturnType<typeof linkCatalog>>();

  private readonly sharedLinks = new Map<string, SharedLink>();
  private previousSharedLinks: SharedLink[] = [];

  constructor(
    readonly files: SchemaFile[],
    private readonly parts: RegistryNames,
    /** Layers that come from the database instead of files. Each is the last layer at its region's level. */
    readonly edits: Layer[] = [],
  ) {
    const { layers, problems } = parseLayers(files);
    const derived = addOrganisationLayers(layers, problems);
    this.layers = [...derived.layers, ...edits];
    this.organisations = derived.organisations;
    this.parseProblems = problems;
    this.regions = sortBy(uniq(this.layers.flatMap(({ region }) => region ?? [])));
  }

  /** The same files with other edits. Only the pages whose edits have changed are linked again. */
  withEdits(edits: Layer[]): Schemas {
    const next = new Schemas(this.files, this.parts, edits);
    next.previousSharedLinks = this.listSharedLinks();
    for (const [region, linked] of this.linked)
      if (isEqual(layersFor(this.edits, region), layersFor(edits, region))) next.linked.set(region, linked);
    return next;
  }

  /**
   * Other files, checked against the same plugins. Only what has changed is linked again, so the missing translations of
   * other pages are not reported twice.
   */
  withFiles(files: SchemaFile[]): Schemas {
    const known = keyBy(this.files, 'file');
    const next = new Schemas(
      files.map((file) => (isEqual(known[file.file], file) ? (known[file.file] as SchemaFile) : file)),
      this.parts,
    );
    next.previousSharedLinks = this.listSharedLinks();
    return next;
  }

  /** Undefined in a project that has no regions. */
  get regionCodes(): RegionCodesSpec | undefined {
    return this.catalog().region.codes;
  }

  catalog(region?: string): Catalog {
    return this.linkedFor(region).catalog;
  }

  /** The context in which the region's pages were linked. The designer links a draft page in it. */
  pageContext(region?: string): SharedLink['context'] {
    return this.linkedFor(region).shared.context;
  }

  /** The layers of a region, lowest priority first. */
  layersOf(region: string | undefined): Layer[] {
    return layersFor(this.layers, region);
  }

  /** The problems of the base and of each region's merged result, without duplicates. */
  check(): Problem[] {
    const problems = [undefined, ...this.regions].flatMap((region) => this.link(region).problems);
    return uniqBy(
      [
        ...this.parseProblems,
        ...this.checkRegionFolders(),
        ...problems,
        ...checkPluginReferences(this.parts, this.layers),
      ],
      describeProblem,
    );
  }

  /** A region inherits its parents' domains, so the widest one that lists the domain owns it. */
  regionOfDomain(domain: string): string | undefined {
    const owners = this.regions.filter((code) => this.catalog(code).region.domains?.includes(domain));
    return sortBy(owners, (code) => lineageOf(code).length)[0];
  }

  private listSharedLinks(): SharedLink[] {
    return uniq(map([...this.linked.values()], 'shared'));
  }

  private checkRegionFolders(): Problem[] {
    const codes = this.regionCodes;
    const fix = codes
      ? `Name the folder after a region's code, which has ${sum(codes.digits)} digits.`
      : 'This project has no regions. Move the file out of regions/.';
    return this.layers
      .filter(({ region }) => region && !isRegionCode(codes, region))
      .map(({ file, region }) => ({
        severity: 'error',
        file,
        pointer: '',
        message: `There is no region ${region}. ${fix}`,
      }));
  }

  /** A region shares the catalog of the narrowest region above it that has layers. */
  private linkedFor(region: string | undefined): ReturnType<typeof linkCatalog> {
    return this.link(lineageOf(region).findLast((code) => this.regions.includes(code)));
  }

  private link(region: string | undefined): ReturnType<typeof linkCatalog> {
    const linked =
      this.linked.get(region) ??
      linkCatalog(this.layersOf(region), this.parts, this.sharedLinks, this.previousSharedLinks);
    this.linked.set(region, linked);
    return linked;
  }
}
