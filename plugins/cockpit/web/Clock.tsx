import { type ReactNode, useEffect, useState } from 'react';
import { formatInstant, language } from 'qiping/web';

const TICK_MS = 500;
const WEEKDAY = new Intl.DateTimeFormat(language, { weekday: 'long', timeZone: 'UTC' });

/** The date, weekday and time in the project's time zone, whatever the browser's is. */
export function Clock(): ReactNode {
  const [now, setNow] = useState(() => formatInstant(new Date()));
  useEffect(() => {
    const timer = setInterval(() => setNow(formatInstant(new Date())), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const day = now.slice(0, 10);
  return (
    <time className="clock" dateTime={now}>
      <b>{now.slice(11, 19)}</b> <span>{day}</span> <span>{WEEKDAY.format(new Date(day))}</span>
    </time>
  );
}
