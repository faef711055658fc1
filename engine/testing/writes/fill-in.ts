/** Fills in a form as a user would: submits it, and corrects the inputs that the error names. */
import { compact, isMatch, map, memoize, pick } from 'lodash-es';
import type { Json, Row, Values } from '../../schema/json.ts';
import { ALWAYS, type Entity } from '../../schema/model.ts';
import { withParams } from '../../schema/url.ts';
import type { FormView, WriteReply } from '../../schema/view/views.ts';
import { uniqueKeysOf } from '../../server/write/duplicates.ts';
import { candidatesFor, type OpenForm, isChoice } from './candidates.ts';
import { addPart, type FormPart, type PartInput, splitForm } from './form-parts.ts';
import type { JsonResponse, SandboxServer } from './sandbox-server.ts';
import { type WriteStart, readBack, send, type Submission, readFullRows } from './submission.ts';

/**
 * A submission that the server accepted. It has been rolled back, so it can be sent again, with or without a mistake.
 */
export interface Accepted extends Submission {
  reply: WriteReply;
  after?: Row;
}

export interface Rejected {
  reason: string;
  /** The status of the last response, if there was one. */
  status?: number;
}

export type SubmitResult = Accepted | Rejected;

export const isAccepted = (result: SubmitResult | undefined): result is Accepted =>
  result !== undefined && 'reply' in result;

const MAX_TRIES = 12;

/** A write that changes nothing would pass without proving anything. */
function changesNothing({
  action: { kind, set, effect, transition },
  row,
  form,
  values,
}: Submission): boolean {
  const before = { ...row, ...pick(form?.values, map(form?.tables, 'name')) };
  return kind === 'update' && !effect && !transition?.stamps && isMatch(before, { ...values, ...set });
}

function submit(
  server: SandboxServer,
  submission: Submission,
): Promise<Accepted | (Rejected & Partial<JsonResponse>)> {
  if (changesNothing(submission)) return Promise.resolve({ reason: 'nothing was found to change' });
  return server.withRollback(async () => {
    const { status, body } = await send(server, submission);
    if (status !== 200)
      return {
        status,
        body,
        reason: `${submission.caller.login} was refused with ${status}: ${body.Message}`,
      };
    return {
      ...submission,
      reply: body,
      after: await readBack(server, submission, submission.row?.id ?? body.id ?? 0),
    };
  });
}

/**
 * Lists the fields that an error blames. For a duplicate key the error names only the first field, so the others are
 * added.
 */
function rejectedFields({ status, body }: Partial<JsonResponse>, entity: Entity): string[] {
  const keys = status === 409 ? uniqueKeysOf(entity).map(({ fields }) => map(fields, 'name')) : [];
  return compact(map(body?.problems, 'field')).flatMap(
    (name) => keys.find(([first]) => first === name) ?? name,
  );
}

async function modelFor(server: SandboxServer, start: WriteStart): Promise<Row | undefined> {
  const { entity, where } = start.page.list;
  return (await readFullRows(server, start, start.action.entity === entity ? where : ALWAYS, 1))[0];
}

async function submitUntilAccepted(server: SandboxServer, openForm: OpenForm): Promise<SubmitResult> {
  const { action, carried = {} } = openForm;
  const parts = splitForm(openForm);
  const candidatesOf = memoize(
    (input: PartInput, part: FormPart, values: Values): Promise<Json[]> =>
      candidatesFor(server, part.openForm, input, values),
    ({ address, view }, _, values) => JSON.stringify([address, pick(values, view.dependsOn ?? [])]),
  );
  const positions = new Map<PartInput, number>();
  for (let tries = 1; ; tries++) {
    let values: Values = {};
    const changeable: PartInput[] = [];
    for (const part of parts) {
      const own: Values = {};
      for (const input of part.inputs) {
        const candidates = isMatch({ ...part.fixed, ...own }, input.when ?? {})
          ? await candidatesOf(input, part, own)
          : [null];
        const position = Math.min(positions.get(input) ?? 0, candidates.length - 1);
        own[input.field.name] = candidates[position];
        if (position + 1 < candidates.length) changeable.push(input);
      }
      values = addPart(values, part, own);
    }
    const result = await submit(server, { ...openForm, values });
    if (isAccepted(result)) return result;
    const names = rejectedFields(result, action.entity);
    const rejected = changeable.filter(({ address }) => names.includes(address));
    const suspects = [rejected, changeable.filter(isChoice), changeable].find(({ length }) => length > 0);
    const isRowAtFault = rejected.length === 0 && names.some((name) => name in carried);
    if (!suspects || isRowAtFault || tries === MAX_TRIES) return result;
    for (const input of suspects) positions.set(input, (positions.get(input) ?? 0) + 1);
  }
}

export async function fillIn(server: SandboxServer, start: WriteStart): Promise<SubmitResult> {
  const { page, action, caller, row } = start;
  if (action.layout.length === 0) return submit(server, { ...start, values: {} });
  const url = withParams(`/api/forms/${page.id}/${action.name}`, { Id: row?.id });
  const form = await server.expectOk<FormView>(caller, url);
  return submitUntilAccepted(server, {
    ...start,
    form,
    model: row ? undefined : await modelFor(server, start),
  });
}
