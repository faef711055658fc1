import { dayOf, shiftDay } from '../../../engine/schema/calendar.ts';
import type { Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import { SeededRandom } from '../random.ts';

const QUALIFICATIONS = ['engineer', 'inspector', 'inspector', 'nondestructive'];

export async function addInspectors({ add, now }: DemoContext, { institutions }: Units): Promise<void> {
  const random = new SeededRandom(institutions.length);
  await add(
    'inspector',
    institutions.flatMap(({ id }, position) =>
      QUALIFICATIONS.map((qualification, index) => ({
        name: random.person(),
        institutionId: id,
        qualification,
        certificateNo: `JY${random.digits(10)}`,
        certificateExpiry: shiftDay(dayOf(now), {
          days: index === 2 ? 40 - 60 * position : random.between(200, 1700),
        }),
        phone: `100${random.digits(8)}`,
        isValid: index !== 2 || position < 2,
      })),
    ),
  );
}
