/** An export that was cancelled, for each of two accounts. Trying it again makes a real one. */
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { JOB_LIMITS } from '../../../engine/schema/protocol.ts';
import { DAY, type DemoContext } from '../context.ts';

export async function addJobs({ add, now }: DemoContext): Promise<void> {
  const time = formatInstant(now);
  const job = {
    kind: 'export',
    title: '气瓶档案',
    subject: 'GasCylinder/CylinderList',
    request: { params: {}, address: 'local' },
    state: 'cancelled',
    time,
    endTime: time,
    expireTime: formatInstant(new Date(now.getTime() + JOB_LIMITS.days * DAY)),
  };
  await add(
    'job',
    ['admin', 'city'].map((login) => ({ ...job, login })),
  );
}
