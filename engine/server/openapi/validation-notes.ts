/** Says in words what an entity declares about its values, where JSON Schema has no keyword for it. */
import { compact, isObject } from 'lodash-es';
import { canSee } from '../../schema/access.ts';
import type { Translate } from '../../schema/messages.ts';
import type { Entity, Input } from '../../schema/model.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';

export function describeInputRules({ field, default: preset }: Input, t: Translate): string[] {
  return compact([
    field.patternMessage && t(field.patternMessage),
    field.requiredWhen && t('在某些条件下必填'),
    field.sequence && t('留空则按 {format} 编号', { format: field.sequence }),
    isObject(preset) && t('date' in preset ? '默认值按当天的日期计算' : '默认值取自调用者'),
  ]);
}

/** The messages of the rules that a write to the entity may be refused with. */
export function describeRules({ validations }: Entity, { caller, t }: ViewContext): string[] {
  return validations
    .filter(
      ({ field, isRequiredWhen, severity }) =>
        !isRequiredWhen && severity === 'error' && canSee(field, caller),
    )
    .map(({ field, message }) => `- 400 \`${field.name}\`: ${t(message.text)}`);
}
