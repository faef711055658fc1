/** Distinguishes a plain retry from a record that is sent again with different content. */
import { map } from 'lodash-es';
import {
  type Context,
  displayValue,
  equalsIgnoringCase,
  type Field,
  isEmpty,
  type Json,
  msg,
  type Values,
} from 'qiping/plugin';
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
