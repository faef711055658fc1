/** Finds the columns of an entity's own table that values and conditions depend on. */
import { expandPath, pathsReadBy } from '../../../schema/conditions.ts';
import { getOrThrow } from '../../../schema/fields.ts';
import type { Condition, Entity, Field, Path } from '../../../schema/model.ts';
import { normalize } from './normalize.ts';

/** For each column, whether its value matters or only whether it is null. */
export type ColumnsRead = Map<Field, 'value' | 'presence'>;

export function columnsRead(entity: Entity, conditions: Condition[], values: Path[] = []): ColumnsRead {
  const columns: ColumnsRead = new Map();

  function addValue(path: Path): void {
    const [field] = expandPath(path);
    if (!field) return;
    const { origin } = field;
    switch (origin.kind) {
      case 'many':
        return addValue([entity.id]);
      case 'match':
        return addValue([getOrThrow(entity.fields, origin.on)]);
      case 'bucket':
        return addValue([origin.of]);
      case 'count':
      case 'latest':
      case 'elapsed':
      case 'first':
      case 'formula':
        return pathsReadBy(field).forEach(addValue);
      case 'cases':
        return origin.cases.forEach(({ when }) => addCondition(normalize(when)));
      default:
        columns.set(field, 'value');
    }
  }

  function addCondition(condition: Condition): void {
    switch (condition.kind) {
      case 'all':
      case 'any':
        return condition.of.forEach(addCondition);
      case 'not':
        return addCondition(condition.of);
      case 'parameter':
        return;
      case 'relate':
        return [condition.path, condition.other].forEach(addValue);
      default: {
        const [field, ...rest] = condition.path;
        if (condition.kind !== 'isNull' || field?.origin.kind !== 'column' || rest.length > 0)
          return addValue(condition.path);
        if (!columns.has(field)) columns.set(field, 'presence');
      }
    }
  }

  conditions.map(normalize).forEach(addCondition);
  values.forEach(addValue);
  return columns;
}
