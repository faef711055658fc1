import { filter, map, uniq } from 'lodash-es';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { findUnscoped } from '../../../engine/server/write/related-rows.ts';
import { updateDerivedCylinderFields } from './changes.ts';
import { resolveDraftCylinders } from './lookup.ts';

/** Links each row to the cylinder with its barcode, which must be in the caller's scope. */
export const ofCylinder: SaveRule = async (drafts, context) =>
  void (await resolveDraftCylinders(drafts, context));

/** A cylinder can have an entry under each barcode that it has had. It is blacklisted while any entry is active. */
export const markBlacklisted: Effect = async (rows, context) => {
  const ids = uniq(map(rows, 'cylinderId'));
  const entries = await findUnscoped(context, 'blacklisting', 'cylinderId', ids);
  const listed = new Set(map(filter(entries, { state: 'active' }), 'cylinderId'));
  await updateDerivedCylinderFields(
    context,
    ids.map((id) => ({ id: Number(id), blackList: listed.has(id) })),
  );
};
