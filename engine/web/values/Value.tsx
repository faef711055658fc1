import { Tag } from 'antd';
import type { ReactNode } from 'react';
import { optionOf } from '../../schema/field-types/choice.ts';
import type { ValueKind } from '../../schema/field-types/field-type.ts';
import { showValue } from '../../schema/field-types/index.ts';
import type { Json } from '../../schema/json.ts';

/** A value as the export spells it, with its label's colour if it has one. */
export function Value({ value, kind }: { value: Json | undefined; kind: ValueKind }): ReactNode {
  const text = showValue(value, kind);
  const color = optionOf(value, kind)?.color;
  return color ? (
    <Tag className="value-tag" color={color === 'gray' ? 'default' : color}>
      {text}
    </Tag>
  ) : (
    text
  );
}
