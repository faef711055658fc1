/** Linked reports: what they group and what they measure. */
import type { Formula } from './formula.ts';
import type { Bucket, Condition, Entity, Field, Path } from './model.ts';

/** One of the entities that a report groups: its source, or an entry of `beside`. */
export interface ReportSide {
  entity: Entity;
  where: Condition;
  /** Maps a kind of caller to a path that must match the caller, in addition to the entity's scope. */
  within?: Map<string, Path>;
  /**
   * Maps a field of the source to the matching path in this entity, or to null if conditions on that field are ignored
   * here. The source itself has no map.
   */
  paths?: Map<Field, Path | null>;
  /** Set on the copy of the source that serves `yearBefore` measures. Its rows are counted one year after this date. */
  yearBefore?: Field;
}

export type Aggregate = 'count' | 'distinct' | 'sum' | 'min' | 'max' | 'daysSince';

export interface AggregateMeasure {
  kind: Aggregate;
  /** Describes the measure's column. */
  field: Field;
  side: ReportSide;
  /** The field that is aggregated. A count has none. */
  input?: Field;
  where: Condition;
  divisor: number;
  /** The id of the list page whose columns the drill-down uses. */
  drill?: string;
  /** Fields that the drill-down shows first. */
  evidence: Field[];
}

/** One aggregate divided by another, both in rows and in the summary. A share uses the same aggregate twice. */
export interface RatioMeasure {
  kind: 'ratio' | 'change' | 'share' | 'average';
  field: Field;
  of: [AggregateMeasure, AggregateMeasure];
}

/** Computed from other measures, in each row and again in each total. */
export interface FormulaMeasure {
  kind: 'formula';
  field: Field;
  formula: Formula;
  /** The measures that it names. */
  named: Map<string, Measure>;
  /** The aggregates that those come from. */
  of: AggregateMeasure[];
}

export type Measure = AggregateMeasure | RatioMeasure | FormulaMeasure;

export type SeriesType = 'bar' | 'stacked' | 'line' | 'ring' | 'heat';

export interface Chart {
  /** The column that names a row. */
  label: string;
  /** The period to which its dates are truncated. */
  bucket?: Bucket;
  /** In a heat map: the column that runs from left to right. */
  across?: string;
  series: Record<string, SeriesType>;
  horizontal?: boolean;
  top?: number;
}

/** A group whose values run across the columns. */
export interface Pivot {
  group: Field;
  /** What is shown for each value: the group itself, or a field that is read through it. */
  heading: Field;
}

export interface Report {
  /** The pivot's group is among them. */
  groups: Field[];
  pivot?: Pivot;
  showsEmptyPeriods: boolean;
  /** The source comes first. */
  sides: ReportSide[];
  measures: Map<string, Measure>;
  chart?: Chart;
}
