/** A division's code is two digits for its province, two for its city and two for its district. */
import { isRegionCode, type Message, msg } from 'qiping/plugin';

export function isDivision(code: string): boolean {
  return isRegionCode({ digits: [2, 2, 2] }, code);
}

export const notADivision = (code: string): Message => msg('“{code}”不是六位的行政区划代码', { code });
