import { pickBy, uniq } from 'lodash-es';
import { MANAGER, ORDINARY, PUBLIC, SIGNED_IN } from '../caller.ts';
import { defaultDropdownOf, dropdownSpecsOf } from '../dropdowns.ts';
import type { Option } from '../field-types/field-type.ts';
import { labelPattern } from '../label-address.ts';
import type { Document, Documents } from '../load/documents.ts';
import { tryLink, LinkAborted, type SourceLocation } from '../load/source-location.ts';
import type { Condition, Entity, Field, RegistryNames, Path } from '../model.ts';
import type { EntitySpec, RegionCodesSpec } from '../spec.generated.ts';
import { linkDictionary } from './dictionary.ts';
import { emptyEntity, linkField } from './field.ts';
import { linkWhere } from './where.ts';

/** Resolves the names in one region's documents, each once and on demand, so that files may refer to each other. */
export class Linker {
  /** Every text that users will read, with one location where it is used. */
  readonly texts = new Map<string, SourceLocation>();
  private readonly byIdentity = new WeakMap<object, { entity: Entity; linked: unknown }>();
  private readonly resolving: string[] = [];

  constructor(
    readonly documents: Documents,
    readonly parts: RegistryNames,
    private readonly entities = new Map<string, Entity>(),
    private readonly linked = new Map<string, unknown>(),
  ) {}

  /**
   * A linker for documents that differ from this one's only in pages. It reuses the linked entities and dictionaries.
   */
  withDocuments(documents: Documents): Linker {
    return new Linker(documents, this.parts, new Map(this.entities), new Map(this.linked));
  }

  text<T extends string | undefined>(text: T, location: SourceLocation): T {
    if (text !== undefined && !this.texts.has(text)) this.texts.set(text, location);
    return text;
  }

  /** The entity, which is empty until `linkEntity` fills it. */
  entity(name: string, location: SourceLocation): Entity {
    const { spec } = this.documents.get('entity', name, location);
    const entity = this.entities.get(name) ?? emptyEntity(name, spec);
    this.entities.set(name, entity);
    return entity;
  }

  documentOf(entity: Entity): Document<EntitySpec> | undefined {
    return this.documents.find('entity', entity.name);
  }

  fieldNames(entity: Entity): string[] {
    return [
      ...new Set([...Object.keys(this.documentOf(entity)?.spec.fields ?? {}), ...entity.fields.keys()]),
    ];
  }

  field(entity: Entity, name: string, location: SourceLocation): Field {
    const document = this.documentOf(entity);
    const ready = entity.fields.get(name);
    if (ready) return ready;
    location.expect(name, this.fieldNames(entity), `field of ${entity.name}`);
    const spec = document?.spec.fields[name];
    if (!spec) throw new LinkAborted();
    const link = (): Field => linkField(this, entity, name, spec, document.location.at('fields', name));
    return this.memoized(`${entity.name}.${name}`, location, link);
  }

  /**
   * Skips a column, filter or input whose field a patch has removed. This is only a warning. Otherwise a valid patch
   * would stop the server as soon as a later release added a page that uses the field.
   */
  skipIfRemoved(entity: Entity, name: string, location: SourceLocation): void {
    if (!this.documentOf(entity)?.location.at('fields', name).isRemoved) return;
    location.report(
      `The field "${name}" has been removed from ${entity.name}, so this is left out. Remove it too.`,
      'warning',
    );
    throw new LinkAborted();
  }

  /** Follows a path such as ownerId.name. */
  path(entity: Entity, dotted: string, location: SourceLocation): Path {
    const [name = '', ...rest] = dotted.split('.');
    const field = this.field(entity, name, location);
    if (rest.length === 0) return [field];
    if (!field.target)
      location.fail(`"${name}" is of type ${field.type}; a path goes through refs and manys only.`);
    return [field, ...this.path(field.target, rest.join('.'), location)];
  }

  rule(entity: Entity, name: string, location: SourceLocation): Condition {
    const document = this.documentOf(entity);
    const rules = document?.spec.rules ?? {};
    location.expect(name, Object.keys(rules), `rule of ${entity.name}`);
    const link = (): Condition =>
      linkWhere(this, entity, rules[name], document?.location.at('rules', name) ?? location);
    return this.memoized(`rule ${entity.name}.${name}`, location, link);
  }

  /** A tab may list an entity that is linked later than its own, so this too is resolved on demand. */
  retired(entity: Entity): Condition | undefined {
    const document = this.documentOf(entity);
    if (!document?.spec.retired) return undefined;
    const location = document.location.at('retired');
    return this.memoized(`retired ${entity.name}`, location, () =>
      linkWhere(this, entity, document.spec.retired, location),
    );
  }

  options(dictionary: string, location: SourceLocation): Option[] {
    const document = this.documents.get('dictionary', dictionary, location);
    return this.memoized(`dictionary ${dictionary}`, location, () => linkDictionary(this, document));
  }

  /** Expands a reference of the form `entity` or `entity/dropdown` to the full form. */
  dropdownName(reference: string, { target }: Field, location: SourceLocation): string {
    const [entity = '', name] = reference.split('/');
    const { spec } = this.documents.get('entity', entity, location);
    if (target && target.name !== entity)
      location.fail(`The field refers to ${target.name}. Name a dropdown of that entity.`);
    const names = Object.keys(dropdownSpecsOf(spec));
    return `${entity}/${location.expect(name ?? defaultDropdownOf(spec), names, `dropdown of ${entity}`)}`;
  }

  /** Whether only those may read the dropdown whose pages pick from it. */
  needsPage(dropdown: string): boolean {
    const [entity = '', name = ''] = dropdown.split('/');
    return dropdownSpecsOf(this.documents.find('entity', entity)?.spec ?? {})[name]?.needsPage === true;
  }

  get callerKinds(): string[] {
    return [MANAGER, PUBLIC, ORDINARY, ...this.documents.names('organisation')];
  }

  get regionCodes(): RegionCodesSpec | undefined {
    return this.documents.find('region', 'region')?.spec.codes;
  }

  /** The names of the region's parameters of one type. */
  parametersOf(type: 'integer' | 'boolean'): string[] {
    return Object.keys(pickBy(this.documents.find('region', 'region')?.spec.parameters, { type }));
  }

  /** The region's label addresses, as patterns. */
  get labelPatterns(): string[] {
    const { labelAddresses = [], settings } = this.documents.find('region', 'region')?.spec ?? {};
    return uniq(labelAddresses.map((template) => labelPattern(template, settings)));
  }

  /** Checks a list of kinds of caller and roles. */
  checkAudience(names: string[] | undefined, location: SourceLocation): void {
    const known = [...this.callerKinds, SIGNED_IN, ...this.documents.names('role')];
    names?.forEach((name, index) => location.at(index).expect(name, known, 'kind of caller or role'));
  }

  /** Links a shared object, such as a template's filters, only once for an entity. */
  linkOncePerEntity<T>(spec: object | undefined, entity: Entity, link: () => T): T {
    const known = spec && this.byIdentity.get(spec);
    if (known?.entity === entity) return known.linked as T;
    const linked = link();
    if (spec) this.byIdentity.set(spec, { entity, linked });
    return linked;
  }

  private memoized<T>(key: string, location: SourceLocation, link: () => T): T {
    if (this.resolving.includes(key)) {
      const cycle = [...this.resolving.slice(this.resolving.indexOf(key)), key];
      location.fail(`A cycle: ${cycle.join(' > ')}. Define one of them without the others.`);
    }
    if (!this.linked.has(key)) {
      this.resolving.push(key);
      this.linked.set(key, tryLink(link));
      this.resolving.pop();
    }
    const linked = this.linked.get(key);
    if (linked === undefined) throw new LinkAborted();
    return linked as T;
  }
}
