import { castArray, compact, intersection, pick, uniq } from 'lodash-es';
import { allOf, fieldsIn } from '../conditions.ts';
import type { ValueKind } from '../field-types/field-type.ts';
import { isDate, isNumber, typeOf } from '../field-types/index.ts';
import { isSingleValued } from '../fields.ts';
import { LinkAborted, type SourceLocation } from '../load/source-location.ts';
import type { Aggregate, Condition, Entity, Field, Measure, ReportSide, AggregateMeasure } from '../model.ts';
import { aggregatesOf, isAdditive, isAggregateMeasure } from '../report.ts';
import type { MeasureSpec } from '../spec.generated.ts';
import { formulaKind } from './formula/field.ts';
import { linkFormula } from './formula/formula.ts';
import type { Linker } from './linker.ts';
import { linkWhere } from './where.ts';

export interface MeasureContext {
  linker: Linker;
  pageId: string;
  /** Gets the side of this name, or the source, with the default `drill` of its measures. */
  getSide(name: string | undefined, location: SourceLocation): { side: ReportSide; drill?: string };
  /** Gets the source shifted back one year on the date field of this name. */
  yearBefore(name: string, location: SourceLocation): ReportSide;
  /** The measures that are declared earlier. The value is undefined for one that has an error. */
  earlier: Map<string, Measure | undefined>;
}

interface AggregateKind {
  accepts(input: Field): boolean;
  /** What the input has to be, in words. */
  expected: string;
  resultKind(input: Field): ValueKind;
}

const countKind: AggregateKind = {
  accepts: () => true,
  expected: 'any field',
  resultKind: () => ({ type: 'integer' }),
};
const minMaxKind: AggregateKind = {
  accepts: (input) => isNumber(input) || isDate(input),
  expected: 'a number or a date',
  resultKind: (input) => pick(input, 'type', 'unit', 'scale', 'digits'),
};

const AGGREGATES: Record<Aggregate, AggregateKind> = {
  count: countKind,
  distinct: {
    ...countKind,
    accepts: (input) => typeOf(input).operators.length > 0,
    expected: 'a plain value',
  },
  sum: {
    accepts: isNumber,
    expected: 'a number',
    resultKind: ({ unit, scale = 0, digits }) => ({ type: 'decimal', unit, scale, digits, figure: 'fixed' }),
  },
  min: minMaxKind,
  max: minMaxKind,
  daysSince: { ...countKind, accepts: isDate, expected: 'a date' },
};

const PERCENTAGES = ['ratio', 'change', 'share'] as const;
const KINDS = [
  ...(Object.keys(AGGREGATES) as Aggregate[]),
  'average' as const,
  ...PERCENTAGES,
  'formula' as const,
];

/** The properties that every measure's column has. */
type MeasureColumn = Omit<Field, 'type'>;

/** Resolves `drill` to the id of a list of that entity. A name without a group is in the report's own group. */
export function linkDrill(
  linker: Linker,
  pageId: string,
  name: string,
  entity: Entity,
  location: SourceLocation,
): string | undefined {
  const id = name.includes('/') ? name : pageId.replace(/[^/]+$/, name);
  const { kind, source } = linker.documents.get('page', id, location).spec;
  const validate = (at: SourceLocation): string =>
    kind !== 'report' && source?.entity === entity.name
      ? id
      : at.fail(`${id} is not a list of ${entity.name}. Name one that is.`);
  return linker.documents.isPatched('page', id) ? location.optional(validate) : validate(location);
}

function getEarlier({ earlier }: MeasureContext, name: string, location: SourceLocation): Measure {
  const measure = earlier.get(location.expect(name, earlier.keys(), 'earlier measure'));
  if (!measure) throw new LinkAborted();
  return measure;
}

/** A measure that is computed from others is as hidden as all of them together. */
function audienceOf(measures: Measure[]): Field['visibleTo'] {
  const audiences = compact(measures.map(({ field }) => field.visibleTo));
  return audiences.length > 0 ? intersection(...audiences) : undefined;
}

function linkFormulaMeasure(
  context: MeasureContext,
  shown: MeasureColumn,
  spec: MeasureSpec,
  location: SourceLocation,
): Measure {
  const named = new Map<string, Measure>();
  const formula = linkFormula(spec.formula ?? '', location, (name, at) => {
    const measure = getEarlier(context, name, at);
    named.set(name, measure);
    // The limit on a formula's size counts the formulas that it names.
    const { field } = measure;
    return [
      measure.kind === 'formula'
        ? { ...field, origin: { kind: 'formula', formula: measure.formula } }
        : field,
    ];
  });
  const inputs = [...named.values()];
  if (inputs.length === 0) location.fail('The formula names no measure. Name an earlier one.');
  const kind = formulaKind(formula, spec, location);
  const figure = kind.type === 'decimal' ? 'fixed' : undefined;
  return {
    kind: 'formula',
    formula,
    named,
    of: uniq(inputs.flatMap(aggregatesOf)),
    field: { ...shown, ...kind, figure, visibleTo: audienceOf(inputs) },
  };
}

function linkPercentage(
  context: MeasureContext,
  kind: (typeof PERCENTAGES)[number],
  shown: MeasureColumn,
  spec: MeasureSpec,
  location: SourceLocation,
): Measure {
  const [part, whole = part] = castArray(spec[kind] ?? []).map((name, index) => {
    const at = kind === 'share' ? location.at(kind) : location.at(kind, index);
    const measure = getEarlier(context, name, at);
    return isAggregateMeasure(measure) && (kind === 'share' ? isAdditive(measure) : isNumber(measure.field))
      ? measure
      : at.fail(`"${name}" is no count or sum.`);
  }) as [AggregateMeasure, AggregateMeasure?];
  return {
    kind,
    of: [part, whole],
    field: { scale: 2, ...shown, type: 'decimal', figure: 'percent', visibleTo: audienceOf([part, whole]) },
  };
}

/** Only the period of the request is shifted back, so no fixed condition may use the same date field. */
function linkYearBefore(
  context: MeasureContext,
  spec: MeasureSpec,
  fixed: Condition,
  location: SourceLocation,
): ReportSide {
  if (spec.of) location.fail('Only a measure of the source has "yearBefore". Remove "of".');
  const side = context.yearBefore(spec.yearBefore ?? '', location);
  if (fieldsIn(fixed).some((field) => field === side.yearBefore))
    location.fail(`A "where" names "${spec.yearBefore}". Give the period with a filter instead.`);
  return side;
}

function linkAggregate(
  context: MeasureContext,
  key: Aggregate | 'average',
  shown: MeasureColumn,
  spec: MeasureSpec,
  location: SourceLocation,
): AggregateMeasure {
  const { linker, pageId } = context;
  const kind = key === 'average' ? 'sum' : key;
  const { side, drill } = context.getSide(spec.of, location.at('of'));
  const { entity } = side;
  const at = location.at(key);
  const read = linker.field(entity, spec.count === '*' ? 'id' : (spec[key] ?? ''), at);
  if (!isSingleValued(read) || read.personal) at.fail(`"${read.name}" cannot be measured.`);
  if (!AGGREGATES[kind].accepts(read))
    at.fail(`"${key}" takes ${AGGREGATES[kind].expected}; "${read.name}" is of type ${read.type}.`);
  const hasValue: Condition = { kind: 'not', of: { kind: 'isNull', path: [read] } };
  const where = linkWhere(linker, entity, spec.where, location.at('where'));
  return {
    kind,
    side: spec.yearBefore
      ? linkYearBefore(context, spec, allOf(side.where, where), location.at('yearBefore'))
      : side,
    field: {
      ...AGGREGATES[kind].resultKind(read),
      ...shown,
      visibleTo: read.visibleTo,
      ...(kind === 'count' && { width: 72 }),
    },
    input: kind === 'count' ? undefined : read,
    where: allOf(where, (key === 'count' || key === 'average') && read !== entity.id ? hasValue : undefined),
    divisor: spec.divideBy ?? 1,
    evidence: (spec.evidence ?? []).map((each) => {
      const field = linker.field(entity, each, location.at('evidence'));
      return isSingleValued(field)
        ? field
        : location.at('evidence').fail(`"${each}" has several values; a column shows one.`);
    }),
    drill: spec.drill ? linkDrill(linker, pageId, spec.drill, entity, location.at('drill')) : drill,
  };
}

export function linkMeasure(
  context: MeasureContext,
  spec: MeasureSpec,
  name: string,
  location: SourceLocation,
): Measure {
  const [kind, second] = KINDS.filter((each) => spec[each] !== undefined);
  if (!kind || second) return location.fail(`Give exactly one of: ${KINDS.join(', ')}.`);
  if (!/^[a-z]\w{0,59}$/i.test(name) || ['key', 'id', 'ordinalNum'].includes(name))
    location.fail(
      `"${name}" cannot name a measure. Use letters and digits, and none of key, id, ordinalNum.`,
    );
  if (spec.divideBy && kind !== 'sum') location.at('divideBy').fail('Only a sum has "divideBy".');
  const title = context.linker.text(spec.title, location.at('title'));
  const shown = {
    ...pick(spec, 'unit', 'scale'),
    name,
    title,
    origin: { kind: 'measure' as const },
    sortable: true,
  };
  if (kind === 'ratio' || kind === 'change' || kind === 'share' || kind === 'formula') {
    if (spec.of ?? spec.where ?? spec.drill ?? spec.yearBefore)
      location.fail(
        `A ${kind} takes its rows from earlier measures. Remove "of", "where", "drill" and "yearBefore".`,
      );
    return kind === 'formula'
      ? linkFormulaMeasure(context, shown, spec, location.at('formula'))
      : linkPercentage(context, kind, shown, spec, location);
  }
  const aggregate = linkAggregate(context, kind, shown, spec, location);
  if (kind !== 'average') return aggregate;
  // An average is stored as a sum and a count, so that the summary averages the rows and not the groups.
  const count: AggregateMeasure = { ...aggregate, kind: 'count', input: undefined };
  return { kind, of: [aggregate, count], field: { ...aggregate.field, scale: spec.scale ?? 2 } };
}
