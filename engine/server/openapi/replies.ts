/** The replies that are the same for every schema. */
import { groupBy } from 'lodash-es';
import { type OpenApiResponse, JSON_TYPE, type Schema } from '../../schema/openapi.ts';
import { JOB_KINDS, JOB_STATES } from '../../schema/view/job-view.ts';
import { ERROR_STATUSES } from '../errors.ts';
import { BOOLEAN, listOf, objectOf, oneOf, TEXT, INTEGER } from './json-schemas.ts';

const ANY_OBJECT: Schema = { type: 'object' };
const FIELD_MESSAGES = listOf(objectOf({ Message: TEXT }, { field: TEXT }));
const ROW_MESSAGES = listOf(objectOf({ row: INTEGER, column: TEXT, Message: TEXT }, { field: TEXT }));

/** A plugin's route may add to it, as a refused sign-in does. */
const ERROR: Schema = {
  $id: 'Error',
  ...objectOf(
    { code: TEXT, Message: TEXT },
    { problems: FIELD_MESSAGES, warnings: FIELD_MESSAGES, layout: ANY_OBJECT, sheets: listOf(TEXT) },
  ),
  additionalProperties: true,
};

const ROW_RESULT = objectOf(
  { status: oneOf(['done', 'refused', 'unknown']) },
  { id: INTEGER, name: TEXT, code: TEXT, Message: TEXT, problems: FIELD_MESSAGES },
);

export const WRITE_REPLY: Schema = {
  $id: 'WriteReply',
  ...objectOf(
    { changed: INTEGER },
    {
      id: INTEGER,
      warnings: FIELD_MESSAGES,
      secrets: listOf(objectOf({ title: TEXT, value: TEXT })),
      results: listOf(ROW_RESULT),
      interrupted: ERROR,
    },
  ),
};

export const IMPORT_REPLY: Schema = {
  $id: 'ImportReply',
  ...objectOf(
    { accepted: INTEGER, unchanged: INTEGER, rejected: ROW_MESSAGES },
    {
      warnings: ROW_MESSAGES,
      ignored: listOf(TEXT),
      notices: listOf(TEXT),
      hiddenRows: listOf(INTEGER),
      sheet: TEXT,
      otherSheets: listOf(objectOf({ name: TEXT, rows: INTEGER, hidden: BOOLEAN })),
      rows: listOf(ANY_OBJECT),
      layout: ANY_OBJECT,
    },
  ),
};

export const JOB_REPLY: Schema = {
  $id: 'Job',
  ...objectOf(
    { id: INTEGER, kind: oneOf([...JOB_KINDS]), state: oneOf([...JOB_STATES]) },
    { step: TEXT, done: INTEGER, total: INTEGER, Message: TEXT, resultUrl: TEXT, reply: IMPORT_REPLY },
  ),
};

/** By status, each described by the codes that it comes with. */
export function errorResponses(): Record<string, OpenApiResponse> {
  const byStatus = groupBy(Object.entries({ ...ERROR_STATUSES, internal: 500 }), ([, status]) => status);
  const answers = Object.entries(byStatus).map(([status, codes]): [string, OpenApiResponse] => [
    status,
    { description: codes.map(([code]) => code).join(', '), content: { [JSON_TYPE]: { schema: ERROR } } },
  ]);
  return Object.fromEntries(answers);
}
