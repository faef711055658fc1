/**
 * Compares a list call over HTTP, including authentication, with the two SQL statements that one would write by hand.
 */
import assert from 'node:assert/strict';
import { CompiledQuery } from 'kysely';
import type { Row } from '../../engine/schema/json.ts';
import type { ListReply } from '../../engine/schema/view/views.ts';
import { againstHandWritten, interleave, type Measurement } from './measure.ts';
import type { BenchServer } from './bench-server.ts';

const THIS_MONTH = `date_trunc('month', now() at time zone 'Asia/Shanghai')::date`;
const ARCHIVED = 'c.category = 1 and approval_status = 3';
const SELECT = `
  select c.id, barcode, s.name, cylinder_status, next_inspection_date, serial_number, vendor_name, make_date,
    last_inspection_date, scrap_date, t.name as type_name, medium_name, spec, nominal_working_pressure, volume,
    self_weight, self_code, belong_type, record_man, last_modify_time, cylinder_remark,
    case when cylinder_status = 2 then 'scrapped' when scrap_date < ${THIS_MONTH} then 'overdueUnscrapped'
      when next_inspection_date < ${THIS_MONTH} then 'overdueUninspected' else 'valid' end as condition
  from cylinder c join station s on s.id = station_id join vendor v on v.id = vendor_id
    join cylinder_type t on t.id = type_id join medium m on m.id = medium_id`;

const CASES = [
  {
    name: "the city's first page",
    login: 'city',
    query: '',
    where: 'c.division_code like $1',
    values: ['1101%'],
  },
  {
    name: "a station's page 20",
    login: 'station',
    query: 'PageIndex=20',
    where: 'station_id = $1',
    values: [1],
    paging: 'limit 20 offset 380',
  },
  {
    name: 'a barcode search',
    login: 'city',
    query: 'Barcode=00123',
    where: 'c.division_code like $1 and barcode ilike $2',
    values: ['1101%', '%00123%'],
  },
  {
    name: 'a range, sorted',
    login: 'city',
    query: 'MakeDateStart=2024-01&SortField=makeDate',
    where: 'c.division_code like $1 and make_date >= $2',
    values: ['1101%', '2024-01-01'],
    order: 'make_date, c.id',
  },
  {
    name: '500 rows',
    login: 'city',
    query: 'CountPerPage=500',
    where: 'c.division_code like $1',
    values: ['1101%'],
    paging: 'limit 500',
  },
];

export async function benchLists({ runtime, call }: BenchServer): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  for (const { name, login, query, where, values, order = 'c.id desc', paging = 'limit 20' } of CASES) {
    const run = async (text: string): Promise<Row[]> =>
      (await runtime.database.sql.executeQuery<Row>(CompiledQuery.raw(text, values))).rows;
    const contenders = {
      ours: () => call<ListReply>(login, `/api/samr/Cylinder/list?${query}`),
      byHand: async () => ({
        list: await run(`${SELECT} where ${ARCHIVED} and ${where} order by ${order} ${paging}`),
        totalCount: (await run(`select count(*) from cylinder c where ${ARCHIVED} and ${where}`))[0]?.count,
      }),
    };
    const totalAndIds = ({ totalCount, list }: { totalCount: unknown; list: Row[] }): unknown => [
      totalCount,
      list.map(({ id }) => id),
    ];
    assert.deepEqual(totalAndIds(await contenders.ours()), totalAndIds(await contenders.byHand()));
    measurements.push(
      againstHandWritten(`List: ${name}`, await interleave(101, contenders, { warmUps: 60 })),
    );
  }
  return measurements;
}
