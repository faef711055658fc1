import { Checkbox, Select } from 'antd';
import { type ReactNode, useState } from 'react';
import type { ImportLayout } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import type { ImportState } from './useImport.ts';

/** Lets the user say what the columns that were not recognised are, or correct any of them. */
export function ColumnMapping({
  layout,
  order,
  change,
  showsAll,
}: { layout: ImportLayout; showsAll: boolean } & Pick<ImportState, 'order' | 'change'>): ReactNode {
  const [wantsAll, setWantsAll] = useState(false);
  const options = [
    { value: '', label: t('不导入') },
    ...layout.fields.map(({ field, title, required }) => ({
      value: field,
      label: title + (required ? ' *' : ''),
    })),
  ];
  const columns = layout.columns.filter(
    ({ field, index }) => showsAll || wantsAll || !field || index in order.mapping,
  );
  return (
    <>
      <div className="buttons import-line">
        {layout.fields
          .filter(({ issuable }) => issuable)
          .map(({ field, title }) => (
            <Checkbox
              key={field}
              checked={order.issue}
              onChange={({ target }) => change({ issue: target.checked })}
            >
              {t('为没有{title}的行自动生成', { title })}
            </Checkbox>
          ))}
        {!showsAll && (
          <Checkbox checked={wantsAll} onChange={({ target }) => setWantsAll(target.checked)}>
            {t('显示所有列的对应关系')}
          </Checkbox>
        )}
      </div>
      <div className="mapping">
        {columns.map(({ index, header, field = '' }) => (
          <div key={index}>
            <label htmlFor={`mapping-${index}`} title={header}>
              {header}
            </label>
            <Select
              id={`mapping-${index}`}
              size="small"
              showSearch
              optionFilterProp="label"
              popupMatchSelectWidth={false}
              status={field || index in order.mapping ? undefined : 'warning'}
              options={options}
              value={order.mapping[index] ?? field}
              onChange={(name) => change({ mapping: { ...order.mapping, [index]: name } })}
            />
          </div>
        ))}
      </div>
    </>
  );
}
