import { DatePicker as AntdDatePicker } from 'antd';
import dayjs, { type Dayjs } from 'dayjs';
import dayjsConfig from 'rc-picker/es/generate/dayjs';
import { formatInstant } from '../../schema/calendar.ts';

/**
 * A picker whose "today" and "now" are the project's. Its values hold the project's local time as if it were UTC, since
 * the browser's own zone may skip an hour that the project's has.
 */
export const DatePicker = AntdDatePicker.generatePicker<Dayjs>({
  ...dayjsConfig,
  getNow: () => dayjs.utc(formatInstant(new Date()).slice(0, 19)),
});
