import { castArray, compact, intersection, pick } from 'lodash-es';
import { allOf, fieldsIn } from '../conditions.ts';
import type { ValueKind } from '../field-types/field-type.ts';
import { isDate, isNumber, typeOf } from '../field-types/index.ts';
import { isSingle } from '../fields.ts';
import { Broken, type Site } from '../load/site.ts';
import type { Aggregate, Condition, Entity, Field, Measure, Side, Tally } from '../model.ts';
import { addsUp, isTally } from '../report.ts';
import type { MeasureSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkWhere } from './where.ts';

export interface MeasureContext {
  linker: Linker;
  pageId: string;
  /** Gets the side of this name, or the source, with the default `drill` of its measures. */
  sideNamed(name: string | undefined, site: Site): { side: Side; drill?: string };
  /** Gets the source shifted back one year on the date field of this name. */
  yearBefore(name: string, site: Site): Side;
  /** The measures that are declared earlier. The value is undefined for one that has an error. */
  earlier: Map<string, Measure | undefined>;
}

interface AggregateKind {
  fits(input: Field): boolean;
  /** What the input has to be, in words. */
  needs: string;
  shownAs(input: Field): ValueKind;
}

const counted: AggregateKind = { fits: () => true, needs: 'any field', shownAs: () => ({ type: 'integer' }) };
const extreme: AggregateKind = {
  fits: (input) => isNumber(input) || isDate(input),
  needs: 'a number or a date',
  shownAs: (input) => pick(input, 'type', 'unit', 'scale'),
};

const AGGREGATES: Record<Aggregate, AggregateKind> = {
  count: counted,
  distinct: { ...counted, fits: (input) => typeOf(input).operators.length > 0, needs: 'a plain value' },
  sum: {
    fits: isNumber,
    needs: 'a number',
    shownAs: ({ unit, scale = 0 }) => ({ type: 'decimal', unit, scale, figure: 'fixed' }),
  },
  min: extreme,
  max: extreme,
  daysSince: { ...counted, fits: isDate, needs: 'a date' },
};

const PERCENTAGES = ['ratio', 'change', 'share'] as const;
const KINDS = [...(Object.keys(AGGREGATES) as Aggregate[]), 'average' as const, ...PERCENTAGES];

/** The properties that every measure's column has. */
type Shown = Omit<Field, 'type'>;

/** Resolves `drill` to the id of a list of that entity. A name without a group is in the report's own group. */
export function linkDrill(
  linker: Linker,
  pageId: string,
  name: string,
  entity: Entity,
  site: Site,
): string | undefined {
  const id = name.includes('/') ? name : pageId.replace(/[^/]+$/, name);
  const { kind, source } = linker.documents.get('page', id, site).spec;
  const fitted = (at: Site): string =>
    kind !== 'report' && source?.entity === entity.name
      ? id
      : at.fail(`${id} is not a list of ${entity.name}. Name one that is.`);
  return linker.documents.isPatched('page', id) ? site.dispensable(fitted) : fitted(site);
}

function linkPercentage(
  { earlier }: MeasureContext,
  kind: (typeof PERCENTAGES)[number],
  shown: Shown,
  spec: MeasureSpec,
  site: Site,
): Measure {
  if (spec.of ?? spec.where ?? spec.drill ?? spec.yearBefore)
    site.fail(
      `A ${kind} takes its rows from earlier measures. Remove "of", "where", "drill" and "yearBefore".`,
    );
  const [part, whole = part] = castArray(spec[kind] ?? []).map((name, index) => {
    const at = kind === 'share' ? site.at(kind) : site.at(kind, index);
    const measure = earlier.get(at.expect(name, earlier.keys(), 'earlier measure'));
    if (!measure) throw new Broken();
    return isTally(measure) && (kind === 'share' ? addsUp(measure) : isNumber(measure.field))
      ? measure
      : at.fail(`"${name}" is no count or sum.`);
  }) as [Tally, Tally?];
  const audiences = compact([part.field.visibleTo, whole.field.visibleTo]);
  const visibleTo = audiences.length > 0 ? intersection(...audiences) : undefined;
  return {
    kind,
    of: [part, whole],
    field: { scale: 2, ...shown, type: 'decimal', figure: 'percent', visibleTo },
  };
}

/** Only the period of the request is shifted back, so no fixed condition may use the same date field. */
function linkYearBefore(context: MeasureContext, spec: MeasureSpec, fixed: Condition, site: Site): Side {
  if (spec.of) site.fail('Only a measure of the source has "yearBefore". Remove "of".');
  const side = context.yearBefore(spec.yearBefore ?? '', site);
  if (fieldsIn(fixed).some((field) => field === side.yearBefore))
    site.fail(`A "where" names "${spec.yearBefore}". Give the period with a filter instead.`);
  return side;
}

function linkTally(
  context: MeasureContext,
  key: Aggregate | 'average',
  shown: Shown,
  spec: MeasureSpec,
  site: Site,
): Tally {
  const { linker, pageId } = context;
  const kind = key === 'average' ? 'sum' : key;
  const { side, drill } = context.sideNamed(spec.of, site.at('of'));
  const { entity } = side;
  const at = site.at(key);
  const read = linker.field(entity, spec.count === '*' ? 'id' : (spec[key] ?? ''), at);
  if (!isSingle(read) || read.personal) at.fail(`"${read.name}" cannot be measured.`);
  if (!AGGREGATES[kind].fits(read))
    at.fail(`"${key}" takes ${AGGREGATES[kind].needs}; "${read.name}" is of type ${read.type}.`);
  const hasValue: Condition = { kind: 'not', of: { kind: 'isNull', path: [read] } };
  const where = linkWhere(linker, entity, spec.where, site.at('where'));
  return {
    kind,
    side: spec.yearBefore
      ? linkYearBefore(context, spec, allOf(side.where, where), site.at('yearBefore'))
      : side,
    field: {
      ...AGGREGATES[kind].shownAs(read),
      ...shown,
      visibleTo: read.visibleTo,
      ...(kind === 'count' && { width: 72 }),
    },
    input: kind === 'count' ? undefined : read,
    where: allOf(where, (key === 'count' || key === 'average') && read !== entity.id ? hasValue : undefined),
    divisor: spec.divideBy ?? 1,
    evidence: (spec.evidence ?? []).map((each) => {
      const field = linker.field(entity, each, site.at('evidence'));
      return isSingle(field)
        ? field
        : site.at('evidence').fail(`"${each}" has several values; a column shows one.`);
    }),
    drill: spec.drill ? linkDrill(linker, pageId, spec.drill, entity, site.at('drill')) : drill,
  };
}

export function linkMeasure(context: MeasureContext, spec: MeasureSpec, name: string, site: Site): Measure {
  const [kind, second] = KINDS.filter((each) => spec[each] !== undefined);
  if (!kind || second) return site.fail(`Give exactly one of: ${KINDS.join(', ')}.`);
  if (!/^[a-z]\w{0,59}$/i.test(name) || ['key', 'id', 'ordinalNum'].includes(name))
    site.fail(`"${name}" cannot name a measure. Use letters and digits, and none of key, id, ordinalNum.`);
  if (spec.divideBy && kind !== 'sum') site.at('divideBy').fail('Only a sum has "divideBy".');
  const title = context.linker.text(spec.title, site.at('title'));
  const shown = {
    ...pick(spec, 'unit', 'scale'),
    name,
    title,
    origin: { kind: 'measure' as const },
    sortable: true,
  };
  if (kind === 'ratio' || kind === 'change' || kind === 'share')
    return linkPercentage(context, kind, shown, spec, site);
  const tally = linkTally(context, kind, shown, spec, site);
  if (kind !== 'average') return tally;
  // An average is stored as a sum and a count, so that the summary averages the rows and not the groups.
  const count: Tally = { ...tally, kind: 'count', input: undefined };
  return { kind, of: [tally, count], field: { ...tally.field, scale: spec.scale ?? 2 } };
}
