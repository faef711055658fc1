import { partition } from 'lodash-es';
import { lazy, type ReactNode, useContext, useMemo } from 'react';
import { isFile, showValue } from '../../schema/field-types/index.ts';
import { isEmpty, type Row } from '../../schema/json.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { Deferred } from '../Deferred.tsx';
import { t } from '../language.ts';
import type { Started } from '../list/ActionDialog.tsx';
import { RowsUrl } from '../values/Revealable.tsx';
import { Value } from '../values/Value.tsx';
import './row-facts.css';

const Pictures = lazy(() =>
  import('../detail/Pictures.tsx').then((module) => ({ default: module.Pictures })),
);

const MOST_NAMED = 20;

function Fact({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <p className="fact">
      <span className="muted">{title}</span>
      {children}
    </p>
  );
}

function Columns({ row, columns }: { row: Row; columns: ColumnView[] }): ReactNode {
  const url = useContext(RowsUrl);
  const rows = useMemo(() => [row], [row]);
  const [files, others] = partition(
    columns.filter(({ name }) => !isEmpty(row[name])),
    isFile,
  );
  return (
    <>
      <div className="form-facts">
        {others.map((column) => (
          <Fact key={column.name} title={column.title}>
            {column.type === 'tree' ? (
              String(showValue(row[column.name], column)).replaceAll('; ', '\n')
            ) : (
              <span>
                <Value value={row[column.name]} kind={column} />
              </span>
            )}
          </Fact>
        ))}
      </div>
      {files.map((column) => (
        <div key={column.name} className="row-files">
          <span className="muted">{column.title}</span>
          <Deferred>
            <Pictures url={url} rows={rows} columns={[column]} title={column.title} />
          </Deferred>
        </div>
      ))}
    </>
  );
}

/** Shows what an action applies to: the values and pictures of one row, or the labels of the selected rows. */
export function RowFacts({ facts, labels = [] }: Pick<Started, 'facts' | 'labels'>): ReactNode {
  if (facts) return <Columns {...facts} />;
  const more = labels.length > MOST_NAMED ? ' …' : '';
  return (
    labels.length > 0 && <Fact title={t('所选记录')}>{labels.slice(0, MOST_NAMED).join(', ') + more}</Fact>
  );
}
