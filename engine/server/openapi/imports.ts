import { partition } from 'lodash-es';
import { rowsAllowingAction } from '../../schema/access.ts';
import type { Entity, Field } from '../../schema/model.ts';
import type { Properties } from '../../schema/openapi.ts';
import { BACKGROUND } from '../../schema/protocol.ts';
import { titleWithUnit, type ViewContext } from '../../schema/view/value-view.ts';
import { importedFields } from '../import/layout.ts';
import { ownUnitValue } from '../write/form.ts';
import type { OperationVariant } from './description.ts';
import { IMPORT_REPLY, JOB_REPLY } from './replies.ts';
import { BOOLEAN, objectOf, TEXT, INTEGER } from './json-schemas.ts';
import { JSON_LINES, dryRunParams } from './writes.ts';
import { WORKBOOK } from '../request-context.ts';

function describeImport(entity: Entity, context: ViewContext): OperationVariant[] {
  const { t } = context;
  const idsOf = (fields: Field[]): Properties =>
    Object.fromEntries(fields.map(({ name, title }) => [name, { title: t(title), ...INTEGER }]));
  const [own, needed] = partition(
    entity.importGivenFields,
    (field) => ownUnitValue(field, context) !== undefined,
  );
  const options = {
    ...idsOf(own),
    ...dryRunParams(t),
    [BACKGROUND]: { title: t('改为提交一个后台任务，并立即返回它'), ...BOOLEAN },
    previewRows: { title: t('只检查时，最多返回多少条读到的记录'), ...INTEGER, minimum: 1 },
    refusedRows: { title: t('不保存，改为把未导入的行作为 .xlsx 返回'), ...BOOLEAN },
    issue: { title: t('为没有编号的行生成编号'), ...BOOLEAN },
    sheet: { title: t('读取哪个工作表'), ...TEXT },
    skipHidden: { title: t('略过被隐藏或筛选掉的行'), ...BOOLEAN },
    map: { title: t('指定列的含义，如 3:name,5: 把第 3 列（从 0 起）读作 name，并略过第 5 列'), ...TEXT },
  };
  const headers = importedFields(entity, context).map(({ title, unit }) => titleWithUnit(title, unit, t));
  const file = { title: '.xlsx, .xls, .csv', description: headers.join(', '), ...TEXT, format: 'binary' };
  const shared = { tag: t('导入'), token: 'needed' } as const;
  const path = `/api/import/${entity.name}`;
  return [
    {
      ...shared,
      method: 'POST',
      path,
      summary: t(entity.title),
      query: objectOf(idsOf(needed), options),
      body: objectOf({ file }),
      isUpload: true,
      takesIdempotencyKey: true,
      replies: [IMPORT_REPLY, JOB_REPLY],
      files: [WORKBOOK, JSON_LINES],
      errors: [413],
    },
    {
      ...shared,
      method: 'GET',
      path: `${path}/template`,
      summary: t('{title}导入模板', { title: t(entity.title) }),
      files: [WORKBOOK],
    },
  ];
}

export function describeImports(context: ViewContext): OperationVariant[] {
  const { catalog, caller } = context;
  return [...catalog.entities.values()]
    .filter((entity) => rowsAllowingAction(catalog, caller, entity, 'import'))
    .flatMap((entity) => describeImport(entity, context));
}
