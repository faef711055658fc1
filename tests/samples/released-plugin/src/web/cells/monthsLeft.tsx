import { type CellProps, t } from 'qiping/web';

/** A month, with how far off it is. */
export default function MonthsLeft({ value, children }: CellProps<string>) {
  if (value === null) return children;
  const [year, month] = value.split('-').map(Number);
  const today = new Date();
  const left = (year - today.getFullYear()) * 12 + month - (today.getMonth() + 1);
  return (
    <>
      {children}{' '}
      <small style={{ color: left < 0 ? '#cf1322' : '#5b6470' }}>
        {t(left < 0 ? '已过 {months} 个月' : '还有 {months} 个月', { months: Math.abs(left) })}
      </small>
    </>
  );
}
