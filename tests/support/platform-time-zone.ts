/** The zone is set for the whole process, which runs many test files. Each file starts in the gas platform's. */
import { setTimeZone } from '../../engine/schema/time-zone.ts';

setTimeZone({ name: 'Asia/Shanghai', fixedOffset: '+08:00' });
