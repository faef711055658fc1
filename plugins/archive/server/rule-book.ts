import { type EntityRow, queryRows, type Sql, sql, type Values } from 'qiping/plugin';
import type { ServiceRule } from '../service-life.ts';
import { indexSpecs, type Spec } from '../specs.ts';

/** A type of cylinder with a medium that it may hold. */
export interface CylinderKind
  extends
    ServiceRule,
    Pick<EntityRow<'serviceRule'>, 'typeId' | 'mediumId'>,
    Pick<EntityRow<'cylinderType'>, 'category'>,
    Pick<EntityRow<'medium'>, 'mediumName' | 'byPressure'> {
  typeName: string;
}

/** The legal figures. They are data, so that an administrator can correct them. */
export interface RuleBook {
  kinds: CylinderKind[];
  specs: Map<string, Spec>;
}

export const SPECS_SQL = `
  select name, other_names as "otherNames", type_id as "typeId", medium_id as "mediumId", volume,
    fill_limit as "fillLimit", min_tare as "minTare", max_tare as "maxTare", working_pressure as "workingPressure"
  from spec order by id`;

export async function loadRuleBook(db: Sql): Promise<RuleBook> {
  const kinds = await queryRows<CylinderKind>(
    db,
    sql`
    select type_id as "typeId", medium_id as "mediumId", name as "typeName", medium_name as "mediumName", category,
      by_pressure as "byPressure", inspection_years as "inspectionYears", service_years as "serviceYears",
      assessed_years as "assessedYears"
    from service_rule join cylinder_type on cylinder_type.id = type_id join medium on medium.id = medium_id
    order by service_rule.id`,
  );
  return { kinds, specs: indexSpecs(await queryRows<Spec>(db, sql.raw(SPECS_SQL))) };
}

export function findCylinderKind(
  { typeId, mediumId }: Values,
  { kinds }: RuleBook,
): CylinderKind | undefined {
  return kinds.find((kind) => kind.typeId === typeId && kind.mediumId === mediumId);
}
