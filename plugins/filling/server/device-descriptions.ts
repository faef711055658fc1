/** The OpenAPI description of the device API. A record's fields are the same ones that the upload parses. */
import { omit, partition } from 'lodash-es';
import {
  BOOLEAN,
  type Field,
  inputProperties,
  listOf,
  objectOf,
  oneOf,
  orNull,
  type Properties,
  type RouteDescription,
  type Schema,
  TEXT,
  type Translate,
  type ViewContext,
} from 'qiping/plugin';
import { UPLOAD } from '../protocol.ts';
import { VERDICTS } from '../verdicts.ts';
import type { RecordForm } from './device-records.ts';

const NUMBER_OR_NULL = orNull({ type: 'number' });
const VERDICT: Schema = { $id: 'Verdict', ...oneOf(VERDICTS) };
const REASON: Schema = { $id: 'Reason', ...oneOf([...VERDICTS, 'locked']) };

export const LOCK_STATE: Properties = { locked: BOOLEAN, reason: orNull(TEXT) };

const CYLINDER = objectOf({
  spec: orNull(TEXT),
  mediumName: orNull(TEXT),
  tare: NUMBER_OR_NULL,
  byPressure: BOOLEAN,
  nextInspectionDate: orNull(TEXT),
  scrapDate: orNull(TEXT),
  plateNum: orNull(TEXT),
});

const deviceApiTag = (t: Translate): string => t('充装设备接口');

const deviceParam = (t: Translate): Properties => ({ balance: { title: t('设备编号'), ...TEXT } });

export function describePermit({ t }: ViewContext): RouteDescription {
  const finding = objectOf({ reason: REASON, response: oneOf(['warn', 'refuse', 'lock']), Message: TEXT });
  const permit = {
    barcode: { title: t('气瓶条码'), ...TEXT },
    allowed: { title: t('是否可以充装'), ...BOOLEAN },
    reasons: { title: t('发现的所有问题，包括只作提醒的'), ...listOf(REASON) },
    findings: listOf(finding),
    maxWeight: { title: t('最大净充装量（kg）'), ...NUMBER_OR_NULL },
    maxPressure: { title: t('工作压力（MPa）'), ...NUMBER_OR_NULL },
    failedCheckTime: { title: t('最近一次检查不合格时，该次检查的时间'), ...orNull(TEXT) },
    cylinder: orNull(CYLINDER),
  };
  const settings = {
    cylinderSpec: { title: t('气瓶规格'), ...TEXT },
    mediumName: { title: t('充装介质'), ...TEXT },
  };
  return {
    tag: deviceApiTag(t),
    summary: t('申请充装许可'),
    description: t('拒绝会记入日志，还可能锁定设备，所以每只气瓶只问一次。'),
    query: objectOf({ barcode: { title: t('气瓶条码'), ...TEXT } }, { ...deviceParam(t), ...settings }),
    replies: [
      {
        $id: 'Permit',
        ...objectOf(permit, { exempt: { title: t('白名单豁免的规则'), ...listOf(VERDICT) } }),
      },
    ],
  };
}

export function describeLock({ t }: ViewContext): RouteDescription {
  return {
    tag: deviceApiTag(t),
    summary: t('设备是否被锁定'),
    query: objectOf({}, deviceParam(t)),
    replies: [objectOf(LOCK_STATE)],
  };
}

/** `extraProperties` are what an accepted record's result has besides its status and verdicts. */
export function describeUpload(
  title: string,
  { fields, required }: RecordForm,
  t: Translate,
  extraProperties: Properties = {},
): RouteDescription {
  const [requiredFields, others] = partition(fields, ({ name }) => required.includes(name));
  // A field's help text is written for its form, and would mislead here.
  const propertiesOf = (subset: Field[]): Properties =>
    inputProperties(
      subset.map((field) => ({
        field: omit(field, 'help'),
        title: field.title,
        required: subset === requiredFields,
      })),
      t,
    );
  const record = {
    ...objectOf(propertiesOf(requiredFields), propertiesOf(others)),
    additionalProperties: true,
  };
  const status = oneOf(['stored', 'duplicate', 'refused']);
  const result = objectOf(
    { status, verdicts: listOf(VERDICT) },
    { Message: TEXT, changed: { title: t('与已存记录不同的字段'), ...listOf(TEXT) }, ...extraProperties },
  );
  return {
    tag: deviceApiTag(t),
    summary: t(title),
    description: t('结果与记录的顺序相同。没有得到结果的记录请重发，不会重复保存。'),
    body: objectOf({ records: { ...listOf(record), maxItems: UPLOAD.records } }),
    replies: [objectOf({ results: listOf(result) })],
    errors: [413],
  };
}
