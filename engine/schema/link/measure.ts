import { compact, intersection, pick } from 'lodash-es';
import { allOf } from '../conditions.ts';
import type { ValueKind } from '../field-types/field-type.ts';
import { isDate, isNumber, typeOf } from '../field-types/index.ts';
import { isSingle } from '../fields.ts';
import { Broken, type Site } from '../load/site.ts';
import type { Aggregate, Condition, Entity, Field, Measure, Side, Tally } from '../model.ts';
import type { MeasureSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkWhere } from './where.ts';

export interface MeasureContext {
  linker: Linker;
  pageId: string;
  /** The side of this name, or the source, with the drill that it gives its measures. */
  sideNamed(name: string | undefined, site: Site): { side: Side; drill?: string };
  /** Undefined for one that has a mistake of its own. */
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

const KINDS = [...(Object.keys(AGGREGATES) as Aggregate[]), 'ratio' as const];

/** The id of a list of that entity. A name without a group is of the report's own. */
export function linkDrill(linker: Linker, pageId: string, name: string, entity: Entity, site: Site): string {
  const id = name.includes('/') ? name : pageId.replace(/[^/]+$/, name);
  const { kind, source } = linker.documents.get('page', id, site).spec;
  if (kind === 'report' || source?.entity !== entity.name)
    site.fail(`${id} is not a list of ${entity.name}. Name one that is.`);
  return id;
}

function linkRatio(
  { earlier }: MeasureContext,
  shown: Omit<Field, 'type'>,
  spec: MeasureSpec,
  site: Site,
): Measure {
  if (spec.of ?? spec.where ?? spec.drill)
    site.fail('A ratio takes its rows from its two measures. Remove "of", "where" and "drill".');
  const of = (spec.ratio ?? []).map((name, index) => {
    const at = site.at('ratio', index);
    const measure = earlier.get(at.expect(name, earlier.keys(), 'earlier measure'));
    if (!measure) throw new Broken();
    return measure.kind !== 'ratio' && isNumber(measure.field)
      ? measure
      : at.fail(`"${name}" is no count or sum.`);
  }) as [Tally, Tally];
  const audiences = compact(of.map(({ field }) => field.visibleTo));
  const visibleTo = audiences.length > 0 ? intersection(...audiences) : undefined;
  return { kind: 'ratio', of, field: { scale: 2, ...shown, type: 'decimal', figure: 'percent', visibleTo } };
}

export function linkMeasure(context: MeasureContext, spec: MeasureSpec, name: string, site: Site): Measure {
  const { linker, pageId } = context;
  const [kind, second] = KINDS.filter((each) => spec[each] !== undefined);
  if (!kind || second) return site.fail(`Give exactly one of: ${KINDS.join(', ')}.`);
  if (!/^[a-z]\w{0,59}$/i.test(name) || ['key', 'id', 'ordinalNum'].includes(name))
    site.fail(`"${name}" cannot name a measure. Use letters and digits, and none of key, id, ordinalNum.`);
  if (spec.divideBy && kind !== 'sum') site.at('divideBy').fail('Only a sum has "divideBy".');
  const title = linker.text(spec.title, site.at('title'));
  const shown = {
    ...pick(spec, 'unit', 'scale'),
    name,
    title,
    origin: { kind: 'measure' as const },
    sortable: true,
  };
  if (kind === 'ratio') return linkRatio(context, shown, spec, site);

  const { side, drill } = context.sideNamed(spec.of, site.at('of'));
  const { entity } = side;
  const at = site.at(kind);
  const read = linker.field(entity, spec.count === '*' ? 'id' : (spec[kind] ?? ''), at);
  if (!isSingle(read) || read.personal) at.fail(`"${read.name}" cannot be measured.`);
  if (!AGGREGATES[kind].fits(read))
    at.fail(`"${kind}" takes ${AGGREGATES[kind].needs}; "${read.name}" is of type ${read.type}.`);
  const hasValue: Condition = { kind: 'not', of: { kind: 'isNull', path: [read] } };
  return {
    kind,
    side,
    field: {
      ...AGGREGATES[kind].shownAs(read),
      ...shown,
      visibleTo: read.visibleTo,
      ...(kind === 'count' && { width: 72 }),
    },
    input: kind === 'count' ? undefined : read,
    where: allOf(
      linkWhere(linker, entity, spec.where, site.at('where')),
      kind === 'count' && read !== entity.id ? hasValue : undefined,
    ),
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
