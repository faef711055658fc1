import { type ScreenProps, t, useGet } from 'qiping/web';
import { useState } from 'react';
import type { YearCount } from '../../plugin.mjs';

/** The coming years' inspections, above the page's own list. */
export default function Board({ query, children }: ScreenProps) {
  const [isLong, setLong] = useState(false);
  const { data, error } = useGet<YearCount[]>(`/api/plugins/due/years?Years=${isLong ? 10 : 5}&${query}`);
  return (
    <>
      <section style={{ display: 'flex', gap: 32, padding: 12, marginBottom: 12, background: 'white' }}>
        {error && <p role="alert">{error.message}</p>}
        {data?.map(({ year, count }) => (
          <figure key={year} style={{ margin: 0 }}>
            <figcaption>{t('{year} 年到期', { year })}</figcaption>
            <strong style={{ fontSize: 22 }}>{count}</strong>
          </figure>
        ))}
        <label style={{ marginLeft: 'auto' }}>
          <input type="checkbox" checked={isLong} onChange={() => setLong(!isLong)} /> {t('显示十年')}
        </label>
      </section>
      {children}
    </>
  );
}
