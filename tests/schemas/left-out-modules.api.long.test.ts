/** A city leaves out insurance and vessels for a while. Their rows must be right when it adds them back. */
import { expect, test } from 'vitest';
import { loadRegistry } from '../../app/plugins.ts';
import { useCity } from '../support/city.ts';
import { platformWithout } from '../support/modules.ts';
import { useOffice } from '../support/workflows.ts';

const project = platformWithout('insurance', 'vessels');
const city = useCity({ project, parts: () => loadRegistry([], { project }) });
const { done } = useOffice(city);

test("a cylinder's cover follows its transfer", async () => {
  const receiverId = await city.idOf('station', 'station_code', 'S0002');
  const [{ coverage, barcode }] = await city.sql(`
    select coverage.id as coverage, barcode from coverage
      join policy on policy.id = policy_id join cylinder on cylinder.id = cylinder_id
      join station on station.id = cylinder.station_id
    where policy.state = 3 and station_code = 'S0001' and cylinder_status = 0
      and cylinder.id not in (select cylinder_id from cylinder_loan)
    order by coverage.id limit 1`);
  const { id } = await done('station', 'Register/Transfer', 'add', {
    cylinderBarcode: barcode,
    receiverId,
    reason: '客户转站',
  });
  await done('station2', 'Register/Transfer', 'receive', { id });
  await done('city', 'Register/Transfer', 'approve', { id });
  expect(await city.sql('select holder_id from coverage where id = $1', coverage)).toEqual([
    { holder_id: receiverId },
  ]);
});

test('a vessel follows its user unit into another division', async () => {
  const [{ unit }] = await city.sql('select min(department_id) as unit from vessel');
  await done('city', 'VehicleCylinder/VcUserUnits', 'edit', { id: unit, divisionCode: '110119' });
  expect(await city.sql('select distinct division_code from vessel where department_id = $1', unit)).toEqual([
    { division_code: '110119' },
  ]);
});
