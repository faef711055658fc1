/** Describes the actions that add, change, move or remove rows. */
import { compact, partition } from 'lodash-es';
import { isGranted, isInActionAudience, matchingParties } from '../../schema/access.ts';
import { isFile } from '../../schema/field-types/index.ts';
import { formSchema } from '../../schema/field-types/form-schema.ts';
import { isWrite } from '../../schema/link/action.ts';
import { MAX_LINES } from '../../schema/lines.ts';
import type { Input, LineTable, WriteEndpoint } from '../../schema/model.ts';
import type { Properties, Schema } from '../../schema/openapi.ts';
import type { Translate } from '../../schema/messages.ts';
import { BULK_LIMITS, STOP_AT_WARNINGS } from '../../schema/protocol.ts';
import { titleWithUnit, type ViewContext } from '../../schema/view/value-view.ts';
import { ownUnitValue, visibleInputs, visibleTables, asMultilineInput } from '../write/form.ts';
import { tagOf, type OperationVariant } from './description.ts';
import { fixedParams } from './list-features.ts';
import { WRITE_REPLY } from './replies.ts';
import { describeInputRules, describeRules } from './validation-notes.ts';
import { BOOLEAN, describeOptions, listOf, objectOf, oneOf, orNull, TEXT, INTEGER } from './json-schemas.ts';

export const JSON_LINES = 'application/x-ndjson';

export function dryRunParams(t: Translate): Properties {
  return {
    dryRun: { $id: 'dryRun', title: t('只检查，不保存'), ...BOOLEAN },
    progress: { $id: 'progress', title: t('改为逐行返回 JSON：先是进度，最后是结果或错误'), ...BOOLEAN },
  };
}

/**
 * The schemas that the server validates the inputs against, with their titles and help. An optional input may be null.
 */
export function inputProperties(inputs: Input[], t: Translate): Properties {
  const { properties = {} } = formSchema(inputs) as Schema;
  const entries = inputs.map((input) => {
    const { field, title, required, when } = input;
    const notes = compact([
      field.help && t(field.help),
      describeOptions(field, t),
      ...describeInputRules(input, t),
      field.target && t('{title}的 id', { title: t(field.target.title) }),
      isFile(field) && t('把文件上传到此操作的表单地址后得到的 key'),
    ]);
    const words = { title: titleWithUnit(title, field.unit, t), description: notes.join('; ') || undefined };
    const own = properties[field.name] ?? {};
    const schema = {
      ...words,
      ...own,
      ...(field.pattern && { pattern: field.pattern }),
      ...(own.enum && oneOf(own.enum as (string | number)[])),
    };
    return [field.name, required && !when ? schema : orNull(schema)] as const;
  });
  return Object.fromEntries(entries);
}

/** A table is an array of objects. A new line needs the required cells, and a stored one only its id. */
function tableProperties(tables: LineTable[], { caller, t }: ViewContext): Properties {
  const entries = tables.map((table) => {
    const inputs = visibleInputs(table, caller);
    const [needed, others] = partition(
      inputs,
      (input) =>
        input.required && !input.when && input.default === undefined && input.field.default === undefined,
    );
    const added = objectOf(inputProperties(needed, t), inputProperties(others, t));
    const stored = objectOf({ id: INTEGER }, inputProperties(inputs, t));
    const schema = {
      title: t(table.title),
      description: t('全部的行：没有 id 的是新行，未列出的行会被删除。不传此项则各行不变'),
      ...listOf(table.canAdd ? { anyOf: [added, stored] } : stored),
      ...(table.required && { minItems: 1 }),
      maxItems: MAX_LINES,
    };
    return [table.field.name, schema] as const;
  });
  return Object.fromEntries(entries);
}

/** The required and the optional properties that identify the rows. `id` is required if there is no other way. */
function rowIdProperties(
  { action: { kind, bulk, namedBy } }: WriteEndpoint,
  t: Translate,
): [Properties, Properties] {
  if (kind === 'create') return [{}, {}];
  const version = { title: t('读到的版本；记录此后被改过则拒绝'), ...INTEGER };
  if (!bulk && !namedBy) return [{ id: INTEGER }, { version }];
  const ids = { title: t('代替 id，指定多条记录'), ...listOf(INTEGER), maxItems: BULK_LIMITS.each };
  const code = { title: t('代替 id，按编号指定记录'), ...(bulk ? { anyOf: [TEXT, listOf(TEXT)] } : TEXT) };
  return [{}, { id: INTEGER, ...(bulk && { ids }), ...(namedBy && { [namedBy.name]: code }), version }];
}

function bodyOf(writer: WriteEndpoint, context: ViewContext): [Properties, Properties] {
  const { action } = writer;
  const { caller, t } = context;
  const inputs = visibleInputs(action, caller).map((input) =>
    input === action.each ? asMultilineInput(input) : input,
  );
  // An update keeps what the call leaves out; a new row, and most transitions, start from the form's defaults.
  const startsBlank = action.kind === 'create' || (action.transition && !action.transition.prefilled);
  const [needed, others] = partition(
    inputs,
    ({ field, required, when, default: preset }) =>
      startsBlank && required && !when && (ownUnitValue(field, context) ?? preset) === undefined,
  );
  const [requiredProperties, optionalProperties] = rowIdProperties(writer, t);
  const [neededTables, otherTables] = partition(
    visibleTables(action, caller),
    ({ required }) => required && action.kind === 'create',
  );
  return [
    { ...requiredProperties, ...inputProperties(needed, t), ...tableProperties(neededTables, context) },
    { ...optionalProperties, ...inputProperties(others, t), ...tableProperties(otherTables, context) },
  ];
}

function describeAction(writer: WriteEndpoint, context: ViewContext): OperationVariant[] {
  const { page, action } = writer;
  const { t } = context;
  const summary = `${t(page.title)} · ${t(action.title)}`;
  const [requiredProperties, optionalProperties] = bodyOf(writer, context);
  const rules = action.kind === 'remove' ? [] : describeRules(action.entity, context);
  const fixed = fixedParams(action.params, t('选择操作'));
  const options = {
    Page: { title: t('由哪个页面执行；默认是第一个能执行的'), ...oneOf([page.id]) },
    Action: { title: t('选择操作'), ...oneOf([action.name]) },
    ...(action.bulk === true && {
      Each: { $id: 'Each', title: t('逐条执行并报告，而不是全部成功或全部不做'), ...BOOLEAN },
    }),
    [STOP_AT_WARNINGS]: {
      $id: STOP_AT_WARNINGS,
      title: t('有警告时不保存，返回 409 unconfirmed'),
      ...BOOLEAN,
    },
    ...dryRunParams(t),
  };
  // Clients seldom send a body with DELETE, so its rows are named in the query string.
  const given =
    action.method === 'DELETE'
      ? { query: objectOf({ ...fixed, ...requiredProperties }, { ...optionalProperties, ...options }) }
      : {
          query: objectOf(fixed, options),
          body: { title: summary, ...objectOf(requiredProperties, optionalProperties) },
        };
  return [action.path, ...action.also].map((path) => ({
    ...given,
    method: action.method,
    path,
    page,
    summary,
    fixed: { ...action.params, Page: page.id, Action: action.name },
    tag: tagOf(page, context),
    description: compact([action.warning && t(action.warning), ...rules]).join('\n') || undefined,
    token: 'needed',
    takesIdempotencyKey: true,
    replies: [WRITE_REPLY],
    files: [JSON_LINES],
    errors: [409, 413],
  }));
}

export function describeWrites(context: ViewContext): OperationVariant[] {
  const { catalog, caller } = context;
  const writers = [...catalog.pages.values()].flatMap((page) =>
    [...page.actions, ...page.rowActions].filter(isWrite).map((action) => ({ page, action })),
  );
  return writers
    .filter(
      ({ page, action }) =>
        isGranted(catalog, caller, page, action.name) &&
        isInActionAudience(action, caller) &&
        matchingParties(action, caller)?.length !== 0,
    )
    .flatMap((writer) => describeAction(writer, context));
}
