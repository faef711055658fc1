/** These are set for the whole process, which runs many test files. Each file starts with the gas platform's. */
import { setRegionDigits } from '../../engine/schema/region-code.ts';
import { setTextOrder } from '../../engine/schema/text-order.ts';
import { setTimeZone } from '../../engine/schema/time-zone.ts';

setTimeZone({ name: 'Asia/Shanghai', fixedOffset: '+08:00' });
setTextOrder('zh');
setRegionDigits([2, 2, 2]);
