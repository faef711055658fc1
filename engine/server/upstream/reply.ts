/** Finds the rows and their total in a back end's reply. */
import { attempt, isError, isString, truncate } from 'lodash-es';
import { isObject, type Json, type JsonObject } from '../../schema/json.ts';
import { type Message, msg } from '../../schema/messages.ts';
import type { ApiPrefixSpec } from '../../schema/spec.generated.ts';
import { RequestError } from '../errors.ts';

export interface UpstreamList {
  total: number;
  rows: JsonObject[];
}

const SUCCESS_CODES: Json[] = [0, '0', 200, '200'];

const textOf = (value: Json | undefined): string => (typeof value === 'object' ? '' : String(value));

export function upstreamError(cause: Message | string): RequestError {
  return new RequestError('badGateway', msg('原有系统未能提供此页面的数据：{cause}', { cause }));
}

/** Undefined if the body is not JSON. */
export function parseJson(body: Buffer): Json | undefined {
  const json = attempt(() => JSON.parse(new TextDecoder().decode(body)) as Json);
  return isError(json) ? undefined : json;
}

/** Returns a function that reads an object's value by the first of the given keys that it has, ignoring case. */
export function caseInsensitiveReader(json: Json | undefined): (...names: string[]) => Json | undefined {
  const entries = Object.entries(isObject(json) ? json : {});
  const values = new Map(entries.map(([key, value]) => [key.toLowerCase(), value]));
  return (...names) => names.map((name) => values.get(name.toLowerCase())).find((each) => each !== undefined);
}

export function errorMessageIn(json: Json | undefined): string | undefined {
  const message = caseInsensitiveReader(json)('message', 'msg');
  return isString(message) ? truncate(message, { length: 200 }) : undefined;
}

/** Such a back end always answers 200, puts the real status in an envelope, and has its own names for the rows and the total. */
function unwrapEnvelope(json: Json): JsonObject {
  const envelope = caseInsensitiveReader(json);
  const code = envelope('code') ?? 0;
  if (envelope('success') === false || !SUCCESS_CODES.includes(code))
    throw upstreamError(errorMessageIn(json) ?? `code ${truncate(textOf(code))}`);
  const data = envelope('data', 'result') ?? json;
  if (Array.isArray(data)) return { list: data, totalCount: envelope('totalCount', 'total') ?? data.length };
  const paged = caseInsensitiveReader(data);
  return {
    list: paged('list', 'records', 'rows', 'content') ?? null,
    totalCount: paged('totalCount', 'total', 'totalElements') ?? null,
  };
}

export function parseUpstreamList(body: Buffer, { envelope }: ApiPrefixSpec): UpstreamList {
  const json = parseJson(body);
  if (json === undefined) throw upstreamError(msg('应答不是 JSON'));
  const reply = caseInsensitiveReader(envelope ? unwrapEnvelope(json) : json);
  const total = /^\d{1,15}$/.exec(textOf(reply('totalCount')))?.[0];
  const rows = reply('list') ?? (total === '0' ? [] : undefined);
  if (total && Array.isArray(rows) && rows.every(isObject)) return { total: Number(total), rows };
  throw upstreamError(msg('应答中没有记录列表和总数'));
}
