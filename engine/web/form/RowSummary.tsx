import { partition } from 'lodash-es';
import { lazy, type ReactNode, useContext, useMemo } from 'react';
import { isFile, displayValue } from '../../schema/field-types/index.ts';
import { isEmpty, type Row } from '../../schema/json.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { t } from '../language.ts';
import type { StartedAction } from '../started-action.ts';
import { RowsUrlContext } from '../values/MaskedValue.tsx';
import { Value } from '../values/Value.tsx';
import './row-summary.css';

const Pictures = lazy(() =>
  import('../values/Pictures.tsx').then((module) => ({ default: module.Pictures })),
);

const MAX_NAMED_ROWS = 20;

function LabelledValue({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <p className="labelled-value">
      <span className="muted">{title}</span>
      {children}
    </p>
  );
}

function RowValues({ row, columns }: { row: Row; columns: ColumnView[] }): ReactNode {
  const url = useContext(RowsUrlContext);
  const rows = useMemo(() => [row], [row]);
  const [files, others] = partition(
    columns.filter(({ name }) => !isEmpty(row[name])),
    isFile,
  );
  return (
    <>
      <div className="row-summary">
        {others.map((column) => (
          <LabelledValue key={column.name} title={column.title}>
            {column.type === 'tree' ? (
              String(displayValue(row[column.name], column)).replaceAll('; ', '\n')
            ) : (
              <span>
                <Value value={row[column.name]} kind={column} />
              </span>
            )}
          </LabelledValue>
        ))}
      </div>
      {files.map((column) => (
        <div key={column.name} className="row-files">
          <span className="muted">{column.title}</span>
          <LazyBoundary>
            <Pictures url={url} rows={rows} columns={[column]} title={column.title} />
          </LazyBoundary>
        </div>
      ))}
    </>
  );
}

/** Shows what an action applies to: the values and pictures of one row, or the labels of the selected rows. */
export function RowSummary({ facts, labels = [] }: Pick<StartedAction, 'facts' | 'labels'>): ReactNode {
  if (facts) return <RowValues {...facts} />;
  const more = labels.length > MAX_NAMED_ROWS ? ' …' : '';
  return (
    labels.length > 0 && (
      <LabelledValue title={t('所选记录')}>{labels.slice(0, MAX_NAMED_ROWS).join(', ') + more}</LabelledValue>
    )
  );
}
