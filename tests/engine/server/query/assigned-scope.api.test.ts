import { filter, map } from 'lodash-es';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { read, utils } from 'xlsx';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { startTarget } from '../../../../engine/testing/local-target.ts';
import { smokeTest } from '../../../../engine/testing/smoke.ts';
import { useRepairProject, userOf } from '../../../support/repair-project.ts';

const [TICKETS, USERS] = ['Repairs/Tickets', 'Setting/User'];
const app = useRepairProject();
const [depot, user, ticket, customer] = [{}, {}, {}, {}];

const names = (rows) => map(rows, 'name').sort();
const statusOf = async (...args) => (await app.act(...args)).status;

beforeAll(async () => {
  for (const name of ['north', 'south']) {
    depot[name] = await app.add('admin', 'Repairs/Depots', { name });
    user[name] = await app.add('admin', USERS, userOf(name, 'clerk', depot[name]));
  }
  for (const login of ['ann', 'bob', 'idle'])
    user[login] = await app.add('north', USERS, userOf(login, 'technician', depot.north));
  for (const [name, clerk] of Object.entries({ ann: 'north', bob: 'north', open: 'north', far: 'south' })) {
    customer[name] = await app.add(clerk, 'Repairs/Customers', { name });
    ticket[name] = await app.add(clerk, TICKETS, {
      name,
      customerId: customer[name],
      technicianId: user[name],
    });
    await app.add(clerk, 'Repairs/Parts', { name, ticketId: ticket[name] });
  }
  const key = await app.runtime.files.put(Buffer.from('a photo'), 'png');
  await app.sql('update ticket set photo = $1', key);
});

describe('a role that the scope narrows to its own rows', () => {
  test.each([
    ['north', ['ann', 'bob', 'open']],
    ['ann', ['ann']],
    ['bob', ['bob']],
    ['idle', []],
  ])('%s lists, counts, picks and exports %j', async (login, expected) => {
    for (const page of ['Tickets', 'Parts', 'Customers', 'Totals']) {
      const { totalCount, list } = await app.get(login, `/api/data/Repairs/${page}`);
      expect([totalCount, names(list)], page).toEqual([expected.length, expected]);
    }
    expect((await app.get(login, '/api/data/Repairs/Totals')).summary.total).toBe(expected.length);
    for (const entity of ['ticket', 'customer'])
      expect(names(await app.get(login, `/api/options/${entity}/all`))).toEqual(expected);
    const { Sheets } = read(await app.get(login, `/api/data/${TICKETS}`, { isExport: true }));
    expect(map(utils.sheet_to_json(Object.values(Sheets)[0]), 'Name').sort()).toEqual(expected);
  });

  test.each([
    ['ann', 200],
    ['bob', 404],
    ['open', 404],
  ])("ann opens the ticket '%s' with %i", async (name, status) => {
    const urls = [
      '/api/detail/ticket?Id=',
      '/api/detail/ticket/parts?Id=',
      `/api/forms/${TICKETS}/edit?Id=`,
      `/api/data/${TICKETS}?FileRow=`,
    ];
    for (const url of urls) expect((await app.call('ann', url + ticket[name])).status, url).toBe(status);
    expect(await statusOf('ann', TICKETS, 'edit', { id: ticket[name], name })).toBe(status);
  });

  test("cannot delete or add to a colleague's row, take one, or hand its own over", async () => {
    expect(await statusOf('ann', TICKETS, 'delete', { id: ticket.bob })).toBe(404);
    expect(await statusOf('ann', 'Repairs/Parts', 'add', { name: 'x', ticketId: ticket.bob })).toBe(404);
    const own = { id: ticket.ann, name: 'ann', technicianId: user.ann };
    expect(await statusOf('ann', TICKETS, 'edit', { ...own, id: ticket.open })).toBe(404);
    expect(await statusOf('ann', TICKETS, 'edit', { ...own, customerId: customer.bob })).toBe(404);
    expect(await statusOf('ann', TICKETS, 'edit', { ...own, technicianId: user.bob })).toBe(403);
  });

  test('cannot gain rows through another account', async () => {
    expect(await statusOf('ann', USERS, 'add', userOf('puppet', 'clerk', depot.north))).toBe(403);
    for (const login of ['north', 'bob'])
      expect(await statusOf('ann', USERS, 'resetPassword', { id: user[login] }), login).toBe(403);
    expect(map(await app.get('ann', '/api/options/role/assignable'), 'role')).toEqual(['technician']);
    expect(await statusOf('north', USERS, 'resetPassword', { id: user.idle })).toBe(200);
  });

  test("loses the old depot's rows when it moves to another", async () => {
    await app.sql('update qiping.account set depot_id = $1 where id = $2', depot.south, user.bob);
    expect((await app.get('bob', `/api/data/${TICKETS}`)).totalCount).toBe(0);
  });
});

test("smoke tries the role's scope and a masked filter", async () => {
  await app.sql("update customer set phone = '13800138000'");
  const target = await startTarget(app.runtime, WEB_ROOT, await app.token('admin'));
  onTestFinished(() => target.close());
  const results = await smokeTest(target, app.runtime.schemas.catalog().pages.get('Repairs/Customers'));
  expect(map(filter(results, { outcome: 'passed' }), 'name')).toEqual(
    expect.arrayContaining(['a caller outside the scope gets no rows (technician)', 'filters by Phone']),
  );
  expect(filter(results, { outcome: 'failed' })).toEqual([]);
});
