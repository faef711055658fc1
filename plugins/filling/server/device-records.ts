/** Parses the records of an upload. Devices run other vendors' software, so any unambiguous spelling is accepted. */
import { round, some } from 'lodash-es';
import {
  type Context,
  createDraft,
  createValidator,
  type Draft,
  type Entity,
  type Field,
  formSchema,
  getOrThrow,
  InvalidValueError,
  isEmpty,
  isObject,
  type Json,
  looksMasked,
  msg,
  RequestError,
  type Scalar,
  typeOf,
} from 'qiping/plugin';
import { type RecordResult, UPLOAD } from '../protocol.ts';

/** The fields that a record may have, and the names of those that it must. */
export interface RecordForm {
  fields: Field[];
  required: string[];
}

export function parseRecordList(body: unknown): unknown[] {
  const records = isObject(body)
    ? Object.entries(body).find(([key]) => key.toLowerCase() === 'records')?.[1]
    : undefined;
  if (!Array.isArray(records))
    throw new RequestError('badRequest', msg('请求体应是一个 JSON 对象，其中 records 是记录的列表'));
  if (records.length > UPLOAD.records)
    throw new RequestError('tooLarge', msg('一次最多处理 {limit} 条记录', { limit: UPLOAD.records }));
  return records;
}

function parseRecordValue(given: Json, field: Field): Scalar | undefined {
  if (typeof given === 'object') throw new InvalidValueError('格式不正确');
  if (typeof given === 'string' && given.trim() === '') return undefined;
  // A personal detail that the device has masked is dropped, because refusing the record would lose the evidence.
  if (field.personal && looksMasked(given, field)) return undefined;
  // A floating-point value such as 31.399999618 is rounded, because refusing the record would lose the evidence.
  if (field.type === 'decimal')
    return round(Number(typeOf(field).parse(given, { type: 'decimal' })), field.scale);
  if (field.type === 'code' && typeof given === 'number' && !Number.isSafeInteger(given))
    throw new InvalidValueError('应是文字：写成数字会丢失末尾几位');
  return typeOf(field).parse(given, field);
}

/** Returns a function that parses one record. Keys match in any letter case, and unknown keys are ignored. */
export function createRecordParser({ fields, required }: RecordForm): (record: unknown) => Draft {
  const byKey = new Map(
    fields.flatMap((field) => [[field.name, field] as const, [field.name.toLowerCase(), field] as const]),
  );
  const validate = createValidator(
    formSchema(fields.map((field) => ({ field, required: required.includes(field.name) }))),
  );
  return (record) => {
    const draft = createDraft({});
    const { values, problems } = draft;
    if (!isObject(record)) return { ...draft, problems: [{ message: msg('每条记录应是一个 JSON 对象') }] };
    for (const key in record) {
      const [field, given] = [byKey.get(key) ?? byKey.get(key.toLowerCase()), record[key]];
      if (!field || isEmpty(given)) continue;
      try {
        const value = parseRecordValue(given, field);
        if (value !== undefined) values[field.name] = value;
      } catch (error) {
        if (!(error instanceof InvalidValueError)) throw error;
        problems.push({ field: field.name, message: error.phrase });
      }
    }
    problems.push(...validate(values).filter(({ field }) => !some(problems, { field })));
    return draft;
  };
}

/** The message includes each field's key, because that is how a device's vendor knows the field. */
export function buildRefusedResult({ problems }: Draft, { fields }: Entity, { t }: Context): RecordResult {
  const messages = problems.map(({ field, message }) =>
    field
      ? t('{title}（{name}）：{message}', {
          title: msg(getOrThrow(fields, field).title),
          name: field,
          message,
        })
      : t(message),
  );
  return { status: 'refused', verdicts: [], Message: messages.join(t('；')) };
}
