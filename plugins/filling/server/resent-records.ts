/** Distinguishes a plain retry from a record that is sent again with different content. */
import { map } from 'lodash-es';
import { displayValue } from '../../../engine/schema/field-types/index.ts';
import { isEmpty, type Json, type Values } from '../../../engine/schema/json.ts';
import { equalsIgnoringCase } from '../../../engine/schema/letter-case.ts';
import type { Field } from '../../../engine/schema/model.ts';
import { msg } from '../../../engine/schema/messages.ts';
import type { Context } from '../../../engine/server/runtime.ts';
import type { RecordResult } from '../protocol.ts';
import { allItemsPassed } from './checks.ts';
import type { RecordKind } from './records.ts';

/** A scale writes zero for what it has not measured. */
const isAbsent = (value: Json | undefined): boolean => isEmpty(value) || value === 0;

function differs(
  { name, ignoreCase }: Field,
  { completed }: RecordKind,
  sent: Values,
  stored: Values,
): boolean {
  if (name === 'passed') return (sent.passed && allItemsPassed(sent)) !== stored.passed;
  if (isAbsent(sent[name])) return !isAbsent(stored[name]) && !completed.includes(name);
  return ignoreCase ? !equalsIgnoringCase(sent[name], stored[name]) : sent[name] !== stored[name];
}

/** Returns undefined for a plain retry. */
export function findResentChanges(
  { t }: Context,
  kind: RecordKind,
  fields: Field[],
  sent: Values,
  stored: Values,
): Pick<RecordResult, 'changed' | 'Message'> | undefined {
  const changed = fields.filter((field) => differs(field, kind, sent, stored));
  if (changed.length === 0) return undefined;
  const values = changed.map((field) =>
    msg('{title}：{message}', {
      title: msg(field.title),
      message: field.personal ? '****' : String(displayValue(stored[field.name], field)) || '-',
    }),
  );
  return {
    changed: map(changed, 'name'),
    Message: t('这次的修改没有保存。先前已存入的是 {values}', { values }),
  };
}
