/** Parses the request parameters that say how a file is read. */
import type { Entity } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import { RequestError } from '../errors.ts';
import type { ImportOptions } from './import-file.ts';
import { importedFields } from './layout.ts';
import type { ParamsContext } from '../request-context.ts';

/** `map=3:barcode,5:` reads the fourth column as the barcode and leaves the sixth out. */
export function parseMapping(
  pairs: string[],
  entity: Entity,
  context: ViewContext,
): ImportOptions['mapping'] {
  const fields = importedFields(entity, context);
  const entries = pairs.map((pair) => {
    const [, index, name] = /^(\d+):(\w*)$/.exec(pair) ?? [];
    const field = fields.find((each) => each.name === name);
    if (field || name === '') return [Number(index), field] as const;
    throw new RequestError(
      'badRequest',
      msg('参数 map 应写作“列号:字段名”，不能是“{value}”', { value: pair }),
    );
  });
  return new Map(entries);
}

export function parseImportParams(
  context: ParamsContext,
  entity: Entity,
): Omit<ImportOptions, 'file' | 'dryRun'> {
  const { params } = context;
  return {
    issue: params.flag('issue'),
    sheet: params.one('sheet'),
    skipHidden: params.flag('skipHidden'),
    mapping: parseMapping(params.list('map'), entity, context),
    given: Object.fromEntries(entity.importGivenFields.map(({ name }) => [name, params.count(name)])),
  };
}
