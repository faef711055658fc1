import { filter, map, uniq } from 'lodash-es';
import { type Effect, findStoredRows, type SaveRule, withoutScope } from 'qiping/plugin';
import { updateDerivedCylinderFields } from './changes.ts';
import { resolveDraftCylinders } from './lookup.ts';

/** Links each row to the cylinder with its barcode, which must be in the caller's scope. */
export const ofCylinder: SaveRule = async (drafts, context) =>
  void (await resolveDraftCylinders(drafts, context));

/** A cylinder can have an entry under each barcode that it has had. It is blacklisted while any entry is active. */
export const markBlacklisted: Effect = async (rows, context) => {
  const ids = uniq(map(rows, 'cylinderId'));
  const entries = await findStoredRows(
    withoutScope(context, 'a blacklisting binds every station'),
    'blacklisting',
    'cylinderId',
    ids,
  );
  const listed = new Set(map(filter(entries, { state: 'active' }), 'cylinderId'));
  await updateDerivedCylinderFields(
    context,
    ids.map((id) => ({ id: Number(id), blackList: listed.has(Number(id)) })),
  );
};
