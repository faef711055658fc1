/** Drawings that stand in for photographs of the demo's cylinders. */
import { memoize } from 'lodash-es';
import type { Values } from '../../engine/schema/json.ts';
import type { FileStore } from '../../engine/server/file-store.ts';
import type { DemoCylinder } from './cylinders.ts';

const PAINT = ['#8a97a6', '#3d7fc1', '#b8503c'];

function picture(caption: string, drawing: string): string {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="800" height="600" viewBox="0 0 800 600" font-family="sans-serif" text-anchor="middle">
<rect width="800" height="600" fill="#e9edf2"/><rect y="500" width="800" height="100" fill="#cfd6de"/>${drawing}
<text x="400" y="565" font-size="26" fill="#445">${caption} · 演示图片</text></svg>`;
}

/** Stands in for a photograph of a site or a document. */
export function placard(caption: string): string {
  return picture(
    caption,
    `<rect x="160" y="110" width="480" height="320" fill="#fff" stroke="#b99238" stroke-width="8"/><text x="400" y="290" font-size="56" fill="#445">${caption}</text>`,
  );
}

function drawings({ row, kind }: DemoCylinder): { name: string; imageType: string; svg: string }[] {
  const paint = PAINT[kind.category - 1];
  const valve =
    '<rect x="385" y="95" width="30" height="60" fill="#b99238"/><rect x="360" y="80" width="80" height="18" rx="8" fill="#333"/>';
  const body = `${valve}<rect x="335" y="470" width="130" height="40" fill="#555"/><rect x="300" y="145" width="200" height="340" rx="85" fill="${paint}"/>
<text x="400" y="320" font-size="28" fill="#fff">${kind.mediumName}</text>`;
  const lines = [
    kind.typeName,
    String(row.spec),
    `WP ${String(row.nominalWorkingPressure)} MPa · V ${String(row.volume)} L`,
  ];
  const plate = `<rect x="140" y="130" width="520" height="280" rx="16" fill="#c4c9cf" stroke="#777" stroke-width="4"/>
${lines.map((line, index) => `<text x="400" y="${210 + index * 70}" font-size="36" fill="#333">${line}</text>`).join('')}`;
  const closeUp = `<g transform="translate(-800 -130) scale(3)">${valve}<rect x="330" y="150" width="140" height="60" rx="30" fill="${paint}"/></g>`;
  return [
    { name: '气瓶外观', imageType: 'archive', drawing: body },
    { name: '钢印标志', imageType: 'archive', drawing: plate },
    { name: '瓶阀', imageType: 'other', drawing: closeUp },
  ].map(({ drawing, ...file }) => ({ ...file, svg: picture(file.name, drawing) }));
}

/** Gives the function that makes a cylinder's file rows. Cylinders of one model share their drawings. */
export function photographer(files: FileStore): (cylinder: DemoCylinder) => Promise<Values[]> {
  const shoot = memoize(
    (cylinder: DemoCylinder) =>
      Promise.all(
        drawings(cylinder).map(async ({ svg, ...file }) => ({
          ...file,
          content: await files.put(svg, 'svg'),
        })),
      ),
    ({ row, kind }) => `${String(row.spec)} ${kind.mediumName}`,
  );
  return async (cylinder) =>
    (await shoot(cylinder)).map((file) => ({
      ...file,
      cylinderId: cylinder.row.id,
      uploadTime: cylinder.row.recordTime,
    }));
}
