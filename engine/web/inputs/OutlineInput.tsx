import { Button } from 'antd';
import { find, some } from 'lodash-es';
import type { ReactNode } from 'react';
import type { Json } from '../../schema/json.ts';
import { t } from '../language.ts';
import type { StructureProps } from './input.ts';
import { ValueInput } from './ValueInput.tsx';

interface Node {
  name: string;
  value?: string;
  children?: Node[];
}

/** Returns the tree with these items set under one heading. Nodes with no value and no children are removed. */
function withItems(nodes: Node[], heading: string, items: Node[]): Node[] {
  const put = (list: Node[], node: Node): Node[] =>
    some(list, { name: node.name })
      ? list.map((each) => (each.name === node.name ? node : each))
      : [...list, node];
  const isFilled = ({ value, children }: Node): boolean => Boolean(value ?? children?.length);
  const old = find(nodes, { name: heading });
  return put(nodes, {
    ...old,
    name: heading,
    children: items.reduce(put, old?.children ?? []).filter(isFilled),
  }).filter(isFilled);
}

/** Asks for the items of a field's outline. Items that a stored tree has beyond those are kept. */
export function OutlineInput({ id, input, value, onChange }: StructureProps): ReactNode {
  const nodes = (value ?? []) as unknown as Node[];
  const [usual] = input.suggests ?? [];
  const set = (heading: string, items: Node[]): void =>
    onChange(withItems(nodes, heading, items) as unknown as Json);
  const valueOf = (heading: string, name: string): string | undefined =>
    find(find(nodes, { name: heading })?.children, { name })?.value;
  return (
    <div id={id} className="outline-input">
      {Object.entries(input.outline ?? {}).map(([heading, names], section) => (
        <div key={heading} role="group" aria-label={t(heading)}>
          <div className="heading">
            {t(heading)}
            {usual && (
              <Button
                type="link"
                size="small"
                onClick={() =>
                  set(
                    heading,
                    names.map((name) => ({ name, value: valueOf(heading, name) ?? usual })),
                  )
                }
              >
                {t('其余填“{value}”', { value: usual })}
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
