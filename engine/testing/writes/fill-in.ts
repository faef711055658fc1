/** Fills in a form as a user would: submits it, and corrects the inputs that the error names. */
import { compact, filter, find, isMatch, map, memoize, pick } from 'lodash-es';
import type { Json, Row, Values } from '../../schema/json.ts';
import { ALWAYS, type Entity, type Input } from '../../schema/model.ts';
import { withParams } from '../../schema/url.ts';
import type { FormView, WriteReply } from '../../schema/view/views.ts';
import { uniqueKeysOf } from '../../server/write/duplicates.ts';
import { type Blank, candidatesFor, type Filling, isChoice } from './candidates.ts';
import type { Answer, Stage } from './stage.ts';
import { type Opening, readBack, send, type Submission, wholeRows } from './submission.ts';

/**
 * A submission that the server accepted. It has been rolled back, so it can be sent again, with or without a mistake.
 */
export interface Accepted extends Submission {
  reply: WriteReply;
  after?: Row;
}

export interface Refused {
  reason: string;
  /** The status of the last response, if there was one. */
  status?: number;
}

export type Trial = Accepted | Refused;

export const isAccepted = (trial: Trial | undefined): trial is Accepted =>
  trial !== undefined && 'reply' in trial;

const MOST_TRIES = 12;

/** A write that changes nothing would pass without proving anything. */
function isIdle({ action: { kind, set, effect, transition }, row, values }: Submission): boolean {
  return kind === 'update' && !effect && !transition?.stamps && isMatch(row ?? {}, { ...values, ...set });
}

function submit(stage: Stage, submission: Submission): Promise<Accepted | (Refused & Partial<Answer>)> {
  if (isIdle(submission)) return Promise.resolve({ reason: 'nothing was found to change' });
  return stage.undoing(async () => {
    const { status, body } = await send(stage, submission);
    if (status !== 200)
      return {
        status,
        body,
        reason: `${submission.caller.login} was refused with ${status}: ${body.Message}`,
      };
    return {
      ...submission,
      reply: body,
      after: await readBack(stage, submission, submission.row?.id ?? body.id ?? 0),
    };
  });
}

/**
 * Lists the fields that an error blames. For a duplicate key the error names only the first field, so the others are
 * added.
 */
function blamedBy({ status, body }: Partial<Answer>, entity: Entity): string[] {
  const keys = status === 409 ? uniqueKeysOf(entity).map(({ fields }) => map(fields, 'name')) : [];
  return compact(map(body?.problems, 'field')).flatMap(
    (name) => keys.find(([first]) => first === name) ?? name,
  );
}

async function modelFor(stage: Stage, opening: Opening): Promise<Row | undefined> {
  const { entity, where } = opening.page.list;
  return (await wholeRows(stage, opening, opening.action.entity === entity ? where : ALWAYS, 1))[0];
}

async function negotiate(stage: Stage, filling: Filling): Promise<Trial> {
  const { action, form, carried = {} } = filling;
  const blanks = form.inputs
    .filter(({ disabled }) => !disabled)
    .map((view): Blank => ({
      ...(find(action.inputs, { field: { name: view.name } }) as Input),
      view,
      example: action.examples[view.name],
    }));
  const candidatesOf = memoize(
    (blank: Blank, values: Values): Promise<Json[]> => candidatesFor(stage, filling, blank, values),
    ({ view }, values) => JSON.stringify([view.name, pick(values, view.dependsOn ?? [])]),
  );
  const fixed = pick(form.values, map(filter(form.inputs, 'disabled'), 'name'));
  const places = new Map<Blank, number>();
  for (let tries = 1; ; tries++) {
    const values: Values = {};
    const changeable: Blank[] = [];
    for (const blank of blanks) {
      const candidates = isMatch({ ...fixed, ...values }, blank.when ?? {})
        ? await candidatesOf(blank, values)
        : [null];
      const place = Math.min(places.get(blank) ?? 0, candidates.length - 1);
      values[blank.field.name] = candidates[place];
      if (place + 1 < candidates.length) changeable.push(blank);
    }
    const trial = await submit(stage, { ...filling, values });
    if (isAccepted(trial)) return trial;
    const names = blamedBy(trial, action.entity);
    const blamed = changeable.filter(({ field }) => names.includes(field.name));
    const suspects = [blamed, changeable.filter(isChoice), changeable].find(({ length }) => length > 0);
    const isRowAtFault = blamed.length === 0 && names.some((name) => name in carried);
    if (!suspects || isRowAtFault || tries === MOST_TRIES) return trial;
    for (const blank of suspects) places.set(blank, (places.get(blank) ?? 0) + 1);
  }
}

export async function fillIn(stage: Stage, opening: Opening): Promise<Trial> {
  const { page, action, caller, row } = opening;
  if (action.inputs.length === 0) return submit(stage, { ...opening, values: {} });
  const url = withParams(`/api/forms/${page.id}/${action.name}`, { Id: row?.id });
  const form = await stage.ask<FormView>(caller, url);
  return negotiate(stage, { ...opening, form, model: row ? undefined : await modelFor(stage, opening) });
}
