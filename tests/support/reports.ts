import { times } from 'lodash-es';
import { mergePatch } from '../../engine/schema/load/merge-patch.ts';
import { line } from './ledger.ts';

/** A report as an implementer would first write one. */
export const BY_VENDOR = {
  kind: 'report',
  title: '制造单位统计',
  source: {
    entity: 'cylinder',
    groupBy: ['vendorName'],
    measures: {
      total: { title: '气瓶数', count: '*' },
      scrapped: { title: '已报废', count: '*', where: { cylinderStatus: 2 } },
      litres: { title: '总容积', sum: 'volume' },
    },
  },
  filters: { Barcode: { field: 'barcode', op: 'contains' } },
  columns: { vendorName: {}, total: {}, scrapped: {}, litres: {} },
  drill: 'GasCylinder/CylinderList',
};

export const reportPage = (patch) => mergePatch(BY_VENDOR, patch);

/** Over the cylinders of `TENTHS`: a sum of 25 tenths, and the shares 1/2 and 1/8. */
export const SHARES = reportPage({
  source: {
    where: { selfCode: 'TENTH' },
    measures: {
      litres: { sum: 'wallThickness' },
      marked: { title: '有备注', count: 'cylinderRemark' },
      share: { title: '报废率', ratio: ['scrapped', 'marked'] },
    },
  },
  columns: { marked: {}, share: {} },
  pageSize: 2,
  export: {},
});

export const TENTHS = [
  ['A', 2, 2, 1],
  ['B', 8, 8, 1],
  ['C', 3, 0, 0],
  ['D', 12, 0, 0],
].flatMap(([maker, count, marked, scrapped]) =>
  times(count, (index) =>
    line(`TENTH${maker}${index}`, {
      制造单位: `厂${maker}`,
      自编号: 'TENTH',
      壁厚: 0.1,
      备注: index < marked ? 'x' : '',
      气瓶状态: index < scrapped ? '报废' : '正常',
    }),
  ),
);
