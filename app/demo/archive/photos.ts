import { sql } from 'kysely';
import type { Values } from '../../../engine/schema/json.ts';
import type { DemoContext } from '../context.ts';
import type { CylinderBatch } from './batches.ts';
import type { DemoCylinder } from './cylinders.ts';
import type { Units } from './units.ts';

async function buildPhotos({ picture }: DemoContext, { row, kind }: DemoCylinder): Promise<Values[]> {
  return [
    { name: '气瓶外观', imageType: 'archive', content: await picture(`body-${kind.category}`) },
    { name: '钢印标志', imageType: 'archive', content: await picture('stamp') },
    { name: '瓶阀', imageType: 'other', content: await picture('valve') },
  ].map((file) => ({ ...file, cylinderId: row.id, uploadTime: row.recordTime, state: 'published' }));
}

export async function addCylinderPhotos(
  demo: DemoContext,
  _: Units,
  { photographed }: CylinderBatch,
): Promise<void> {
  const photos = await Promise.all([...photographed].map((cylinder) => buildPhotos(demo, cylinder)));
  await demo.add('file', photos.flat());
}

export async function addStationPhotos({ context, picture }: DemoContext): Promise<void> {
  await sql`update station set licence_picture = ${await picture('licence')}, site_picture = ${await picture('site')}`.execute(
    context.db,
  );
}
