/** A formula's SQL holds that of every computed field that it names, so its size is limited with those put in. */
import { max, sum } from 'lodash-es';
import { expandPath, pathsReadBy } from '../../conditions.ts';
import { childrenOf, type Formula } from '../../formula.ts';
import type { SourceLocation } from '../../load/source-location.ts';
import type { Field, Path } from '../../model.ts';

export const MAX_EXPANDED_SIZE = 500;
/** Each level multiplies the rows that are read. */
export const MAX_AGGREGATE_LEVELS = 2;

interface Cost {
  size: number;
  levels: number;
}

function costAround(parts: Cost[], isAggregate: boolean): Cost {
  return {
    size: 1 + sum(parts.map(({ size }) => size)),
    levels: Number(isAggregate) + (max(parts.map(({ levels }) => levels)) ?? 0),
  };
}

function costOfPath(path: Path): Cost {
  const field = expandPath(path).at(-1) as Field;
  const { origin } = field;
  if (origin.kind === 'formula') return costOf(origin.formula);
  return costAround(pathsReadBy(field).map(costOfPath), origin.kind === 'count' || origin.kind === 'latest');
}

function costOf(formula: Formula): Cost {
  if (formula.kind === 'field') return costOfPath(formula.path);
  return costAround(childrenOf(formula).map(costOf), formula.kind === 'aggregate');
}

export function checkExpansion(formula: Formula, location: SourceLocation): void {
  const { size, levels } = costOf(formula);
  if (size > MAX_EXPANDED_SIZE)
    location.fail(
      `With the formulas that it names, it has ${size} values and operations. The limit is ${MAX_EXPANDED_SIZE}. Name a large formula fewer times, or store its value.`,
    );
  if (levels > MAX_AGGREGATE_LEVELS)
    location.fail(
      `With the fields that it names, it has ${levels} aggregates inside one another. The limit is ${MAX_AGGREGATE_LEVELS}. Aggregate the innermost rows directly, or use a report.`,
    );
}
