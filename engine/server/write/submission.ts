/** Reads the body of a write call. */
import { compact, mapKeys, uniq } from 'lodash-es';
import { isObject, type Json, type JsonObject, type Values } from '../../schema/json.ts';
import type { Action, WriteAction } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { BULK_LIMITS } from '../../schema/protocol.ts';
import { Params } from '../params.ts';
import { RequestError, tooManyRows } from '../errors.ts';

const ROW_PARAMS = ['id', 'ids', 'version'];

export interface Submission {
  ids: number[];
  /** Values of the action's `namedBy` field, which identify rows in place of ids. */
  names: string[];
  /** The version of the row that the user was looking at. */
  version?: number;
  /** Null clears a field; one that is absent stays as it is. */
  values: Values;
}

/** Renames each key that is an alias of an input to the input's own name. */
function resolveAliases(body: JsonObject, { inputs }: WriteAction): JsonObject {
  const fieldByAlias = new Map(
    inputs.flatMap(({ field, also = [] }) => also.map((name) => [name.toLowerCase(), field.name] as const)),
  );
  return mapKeys(body, (_, key) => fieldByAlias.get(key.toLowerCase()) ?? key);
}

export function parseSubmission(
  sentBody: unknown,
  action: Action & WriteAction,
  fieldNames: string[],
  maxRows = BULK_LIMITS.together,
): Submission {
  if (!isObject(sentBody)) throw new RequestError('badRequest', msg('请求体应是一个 JSON 对象'));
  const body = resolveAliases(sentBody, action);
  const known = [
    ...fieldNames,
    ...(action.kind === 'create' ? [] : [...ROW_PARAMS, ...compact([action.namedBy?.name])]),
  ];
  new Params(Object.fromEntries(Object.keys(body).map((key) => [key, true]))).rejectUnknown(known);
  const given = new Map(Object.entries(body).map(([key, value]) => [key.toLowerCase(), value]));
  const sent = fieldNames.filter((name) => given.has(name.toLowerCase()));
  const values = Object.fromEntries(sent.map((name) => [name, given.get(name.toLowerCase())]));
  if (action.kind === 'create') return { ids: [], names: [], values };

  const parseId = (name: string, value: Json | undefined): number | undefined =>
    new Params({ [name]: value }).id(name);
  const named = [given.get('id'), given.get('ids')].flat();
  const limit = action.bulk ? maxRows : 1;
  const ids = uniq(named.flatMap((id) => parseId('id', id) ?? []));
  const key = action.namedBy?.name;
  const names =
    key && !fieldNames.includes(key)
      ? uniq(new Params({ [key]: given.get(key.toLowerCase()) }).all(key))
      : [];
  if (ids.length + names.length === 0)
    throw new RequestError('badRequest', msg('缺少参数 {name}', { name: 'id' }));
  if (ids.length + names.length > limit) throw tooManyRows(limit);
  return { ids, names, version: parseId('version', given.get('version')), values };
}

/** Splits typed, scanned or pasted text into distinct codes. */
export function splitCodes(text: Json | undefined): string[] {
  return uniq(
    compact(
      [text ?? '']
        .flat()
        .join(' ')
        .normalize('NFKC')
        .split(/[\s,;、]+/),
    ),
  );
}
