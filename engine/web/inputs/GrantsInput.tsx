import { Checkbox } from 'antd';
import { map, omit } from 'lodash-es';
import type { ReactNode } from 'react';
import type { MenuNode } from '../../schema/view/views.ts';
import type { StructuredInputProps } from './input.ts';

type Granted = Record<string, string[]>;

/** One checkbox for opening a page, and one for each of its actions. */
function PageGrants({
  page,
  granted,
  onChange,
}: {
  page: MenuNode;
  granted?: string[];
  onChange: (granted?: string[]) => void;
}): ReactNode {
  const options = page.children.map(({ name, title }) => ({ value: name, label: title }));
  return (
    <div className="page" role="group" aria-label={page.title}>
      <Checkbox
        checked={granted !== undefined}
        onChange={({ target }) => onChange(target.checked ? [] : undefined)}
      >
        {page.title}
      </Checkbox>
      <Checkbox.Group
        options={options}
        value={granted ?? []}
        onChange={(names) => onChange(names.toSorted())}
      />
    </div>
  );
}

/** Picks pages, and within them actions, from those that the user may grant. */
export function GrantsInput({ input, value, onChange }: StructuredInputProps): ReactNode {
  const granted = (value ?? {}) as Granted;
  const change = (pages: MenuNode[], namesOn: (page: MenuNode) => string[] | undefined): void => {
    const given = pages.flatMap((page) =>
      namesOn(page) ? [[page.name, namesOn(page)] as [string, string[]]] : [],
    );
    onChange({ ...omit(granted, map(pages, 'name')), ...Object.fromEntries(given) });
  };
  return (
    <div className="grants-input">
      {input.grantable?.map(({ name, title, children: sections }) => {
        const pages = sections.flatMap(({ children }) => children);
        const isAllGranted = pages.every((page) => granted[page.name]?.length === page.children.length);
        return (
          <div key={name} role="group" aria-label={title}>
            <Checkbox
              className="group"
              checked={isAllGranted}
              indeterminate={!isAllGranted && pages.some((page) => granted[page.name])}
              onChange={() =>
                change(pages, (page) => (isAllGranted ? undefined : map(page.children, 'name').sort()))
              }
            >
              {title}
            </Checkbox>
            {pages.map((page) => (
              <PageGrants
                key={page.name}
                page={page}
                granted={granted[page.name]}
                onChange={(names) => change([page], () => names)}
              />
            ))}
          </div>
        );
      })}
    </div>
  );
}
