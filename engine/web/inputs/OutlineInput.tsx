import { Button } from 'antd';
import { find, some } from 'lodash-es';
import type { ReactNode } from 'react';
import type { Json } from '../../schema/json.ts';
import { t } from '../language.ts';
import type { StructuredInputProps } from './input.ts';
import { ValueInput } from './ValueInput.tsx';

interface OutlineNode {
  name: string;
  value?: string;
  children?: OutlineNode[];
}

/** Returns the tree with these items set under one heading. Nodes with no value and no children are removed. */
function withItems(nodes: OutlineNode[], heading: string, items: OutlineNode[]): OutlineNode[] {
  const upsert = (list: OutlineNode[], node: OutlineNode): OutlineNode[] =>
    some(list, { name: node.name })
      ? list.map((each) => (each.name === node.name ? node : each))
      : [...list, node];
  const isFilled = ({ value, children }: OutlineNode): boolean => Boolean(value ?? children?.length);
  const old = find(nodes, { name: heading });
  return upsert(nodes, {
    ...old,
    name: heading,
    children: items.reduce(upsert, old?.children ?? []).filter(isFilled),
  }).filter(isFilled);
}

/** Asks for the items of a field's outline. Items that a stored tree has beyond those are kept. */
export function OutlineInput({ id, input, value, onChange }: StructuredInputProps): ReactNode {
  const nodes = (value ?? []) as unknown as OutlineNode[];
  const [defaultAnswer] = input.suggests ?? [];
  const set = (heading: string, items: OutlineNode[]): void =>
    onChange(withItems(nodes, heading, items) as unknown as Json);
  const valueOf = (heading: string, name: string): string | undefined =>
    find(find(nodes, { name: heading })?.children, { name })?.value;
  return (
    <div id={id} className="outline-input">
      {Object.entries(input.outline ?? {}).map(([heading, names], section) => (
        <div key={heading} role="group" aria-label={t(heading)}>
          <div className="heading">
            {t(heading)}
            {defaultAnswer && (
              <Button
                type="link"
                size="small"
                onClick={() =>
                  set(
                    heading,
                    names.map((name) => ({ name, value: valueOf(heading, name) ?? defaultAnswer })),
                  )
                }
              >
                {t('其余填“{value}”', { value: defaultAnswer })}
              </Button>
            )}
          </div>
          <div className="items">
            {names.map((name, index) => (
              <div key={name} className="filter">
                <label htmlFor={`${id}-${section}-${index}`}>{t(name)}</label>
                <div className="value-input">
                  <ValueInput
                    id={`${id}-${section}-${index}`}
                    input={{ ...input, type: 'text' }}
                    value={valueOf(heading, name)}
                    onChange={(text) => set(heading, [{ name, value: text as string | undefined }])}
                  />
                </div>
              </div>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}
