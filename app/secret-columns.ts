/** The columns whose values are encrypted at the start, and again when the key changes. */
import { sql } from 'kysely';
import { difference, map, pickBy, uniqBy } from 'lodash-es';
import { storedFields } from '../engine/schema/fields.ts';
import { Documents } from '../engine/schema/load/documents.ts';
import { parseLayers } from '../engine/schema/load/layers.ts';
import type { Entity } from '../engine/schema/model.ts';
import { queryRows, type Sql } from '../engine/server/database/database.ts';
import { columnOf } from '../engine/server/database/tables.ts';
import { builtInModuleNames, type Module, resolveModules } from '../engine/server/modules.ts';
import type { PluginRegistry, SecretColumn } from '../engine/server/plugin.ts';
import { readSchemaFiles } from '../engine/server/read-schemas.ts';

function secretColumnsOf(entity: Entity): SecretColumn[] {
  const fields = storedFields(entity);
  const name = fields.find(({ unique, personal }) => unique && !personal) ?? entity.id;
  return fields
    .filter(({ encrypted }) => encrypted)
    .map((field) => ({ table: entity.table, column: columnOf(field), namedBy: [columnOf(name)] }));
}

/** The package's modules that have migrated this database, but that the project leaves out. */
async function findAbsentModules(db: Sql, modules: Module[]): Promise<string[]> {
  const migrated = await queryRows<{ module: string }>(db, sql`select distinct module from qiping.migration`);
  return difference(map(migrated, 'module'), map(modules, 'name')).filter((name) =>
    builtInModuleNames().includes(name),
  );
}

/** Their entities cannot be linked without their plugins, so this reads only the merged files. */
function declaredSecretColumns(moduleNames: string[]): SecretColumn[] {
  const { layers } = parseLayers(readSchemaFiles(resolveModules(moduleNames)));
  return new Documents(
    layers.filter(({ region }) => !region),
    [],
  )
    .all('entity')
    .flatMap(({ spec: { table, fields } }) =>
      table
        ? Object.keys(pickBy(fields, 'encrypted')).map((name) => ({
            table,
            column: columnOf({ name }),
            namedBy: ['id'],
          }))
        : [],
    );
}

/** A module that is left out keeps its data, so its secrets must be encrypted and follow the key too. */
export async function listSecretColumns(
  db: Sql,
  entities: Entity[],
  modules: Module[],
  registry: PluginRegistry,
): Promise<SecretColumn[]> {
  const ofAbsentModules = declaredSecretColumns(await findAbsentModules(db, modules));
  return uniqBy(
    [...entities.flatMap(secretColumnsOf), ...registry.secretColumns, ...ofAbsentModules],
    ({ table, column }) => `${table}.${column}`,
  );
}
