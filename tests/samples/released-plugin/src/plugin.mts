import type { Call, Plugin } from 'qiping/plugin';

const PAGE = 'GasCylinder/DueBoard';
const MOST_YEARS = 10;

export interface YearCount {
  year: number;
  count: number;
}

/** How many of the caller's cylinders fall due in each year from this one. */
function countByYear(call: Call): Promise<YearCount[]> {
  const years = Number(call.param('Years') ?? 5);
  if (!Number.isInteger(years) || years < 1 || years > MOST_YEARS)
    throw call.refusal('badRequest', '年数应是 1 到 {most} 的整数', { most: MOST_YEARS });

  const count = async (year: number): Promise<YearCount> => {
    const { totalCount } = await call.read(PAGE, {
      Barcode: call.param('Barcode'),
      DueStart: `${year}-01`,
      DueEnd: `${year}-12`,
      CountPerPage: 1,
    });
    return { year, count: totalCount };
  };
  const thisYear = new Date().getFullYear();
  return Promise.all(Array.from({ length: years }, (_, index) => count(thisYear + index)));
}

export default {
  name: 'due',
  web: './web',
  routes: [{ method: 'GET', path: '/api/plugins/due/years', access: { page: PAGE }, handle: countByYear }],
} satisfies Plugin;
