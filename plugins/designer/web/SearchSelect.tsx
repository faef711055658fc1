import { Select, type SelectProps } from 'antd';
import type { ReactNode } from 'react';

/** A select whose options show their title and their name in the schemas, and can be searched by either. */
export function SearchSelect<Value>(props: SelectProps<Value>): ReactNode {
  return (
    <Select<Value>
      showSearch
      popupMatchSelectWidth={false}
      filterOption={(typed, option) =>
        !option?.options &&
        `${String(option?.label)} ${option?.value}`.toLowerCase().includes(typed.toLowerCase())
      }
      optionRender={({ label, value }) => (
        <span className="design-option">
          {label} {label !== value && <code>{value}</code>}
        </span>
      )}
      {...props}
    />
  );
}
