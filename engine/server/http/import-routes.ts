import type { Entity } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import type { ImportProgress } from '../../schema/view/views.ts';
import { importableRows, importFile, type ImportOrder } from '../import/import-file.ts';
import { importedFields } from '../import/layout.ts';
import { importReply, refusedRowsWorkbook } from '../import/report.ts';
import { tooManyBytes } from '../import/sheet.ts';
import { templateWorkbook } from '../import/template.ts';
import { Refusal } from '../refusal.ts';
import { type Call, notFound, type Route, sendWorkbook } from './call.ts';

const OPTIONS = ['dryRun', 'previewRows', 'refusedRows', 'issue', 'sheet', 'map', 'ticket'];

/** The imports under way, by their caller and the ticket that the caller chose. */
const running = new Map<string, ImportProgress>();
const ticketOf = ({ caller, params }: Call): string => `${caller.login} ${params.one('ticket')}`;

function importedEntity(call: Call): Entity {
  const entity = call.catalog.entities.get(call.segments.entity ?? '');
  if (!entity) throw notFound(call);
  importableRows(call, entity);
  return entity;
}

async function uploadOf({ request }: Call): Promise<ImportOrder['file']> {
  const part = await request.file({ throwFileSizeLimit: false }).catch(() => undefined);
  const bytes = part?.fieldname === 'file' ? await part.toBuffer().catch(() => undefined) : undefined;
  // The parser cuts a file at the limit, and the rest of a text file would still read as a table.
  if (part?.file.truncated) throw tooManyBytes();
  if (!part || !bytes)
    throw new Refusal('badRequest', phrase('请以 multipart/form-data 上传文件，字段名为 file'));
  return { name: part.filename, bytes };
}

/** `map=3:barcode,5:` reads the fourth column as the barcode and leaves the sixth out. */
function mappingOf(call: Call, entity: Entity): ImportOrder['mapping'] {
  const fields = importedFields(entity, call);
  const entries = call.params.list('map').map((pair) => {
    const [, index, name] = /^(\d+):(\w*)$/.exec(pair) ?? [];
    const field = fields.find((each) => each.name === name);
    if (field || name === '') return [Number(index), field] as const;
    throw new Refusal('badRequest', phrase('参数 map 应写作“列号:字段名”，不能是“{value}”', { value: pair }));
  });
  return new Map(entries);
}

async function receive(call: Call): Promise<unknown> {
  const { params, t } = call;
  const entity = importedEntity(call);
  const givenNames = entity.given.map(({ name }) => name);
  params.refuseOthersThan([...OPTIONS, ...givenNames]);
  const wantsRefused = params.flag('refusedRows');
  const dryRun = params.flag('dryRun') || wantsRefused;
  const previewRows = dryRun ? (params.count('previewRows') ?? Infinity) : undefined;
  const order: ImportOrder = {
    dryRun,
    issue: params.flag('issue'),
    sheet: params.one('sheet'),
    mapping: mappingOf(call, entity),
    given: Object.fromEntries(givenNames.map((name) => [name, params.count(name)])),
    onProgress: (progress) => running.set(ticketOf(call), progress),
    file: await uploadOf(call),
  };
  const outcome = await importFile(call, entity, order).finally(() => running.delete(ticketOf(call)));
  if (wantsRefused) return sendWorkbook(call, t('未导入的行'), refusedRowsWorkbook(outcome, call));
  return importReply(outcome, call, previewRows);
}

export const importRoutes: Route[] = [
  { method: 'POST', path: '/api/import/:entity', access: 'signedIn', handle: receive },
  {
    method: 'GET',
    path: '/api/import/:entity/progress',
    access: 'signedIn',
    handle: (call): ImportProgress => running.get(ticketOf(call)) ?? { step: 'reading', done: 0, total: 0 },
  },
  {
    method: 'GET',
    path: '/api/import/:entity/template',
    access: 'signedIn',
    async handle(call) {
      const entity = importedEntity(call);
      const workbook = await templateWorkbook(
        call,
        entity,
        call.catalog.pages.get(call.params.one('Page') ?? ''),
      );
      return sendWorkbook(call, call.t('{title}导入模板', { title: call.t(entity.title) }), workbook);
    },
  },
];
