/**
 * Routes a request to the schema that declares its path. Regions declare different paths, so the look-up happens for
 * each request.
 */
import { maxBy, uniq } from 'lodash-es';
import { writerKey } from '../../schema/link/endpoints.ts';
import type { Address, Catalog, ReadEndpoint, WriteEndpoint } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import { type RequestContext, notFound, paramsWithBody, pathOf, type Route } from '../request-context.ts';
import { asRead } from './request-limits.ts';
import { handleRead } from './readers.ts';
import { handleWrite } from './writers.ts';

function readersAt({ catalog, request }: RequestContext): { address: Address; reader: ReadEndpoint }[] {
  return catalog.readers.get(pathOf(request).toLowerCase()) ?? [];
}

/**
 * Several readers may share a path. The one with the most matching fixed parameters wins, and otherwise the default
 * one.
 */
function readerOf(context: RequestContext): ReadEndpoint | undefined {
  const all = readersAt(context);
  const fixed = (address: Address): (boolean | undefined)[] =>
    Object.entries(address.params).map(([name, value]) => {
      const given = context.params.one(name);
      return given === undefined ? undefined : given.toLowerCase() === value.toLowerCase();
    });
  const exact = maxBy(
    all.filter(({ address }) => fixed(address).every(Boolean)),
    ({ address }) => fixed(address).length,
  );
  const fallback = all.find(
    ({ address }) => (address.isDefault || all.length === 1) && !fixed(address).includes(false),
  );
  return (exact ?? fallback)?.reader;
}

function read(context: RequestContext): unknown {
  const reader = readerOf(context);
  if (reader) return handleRead(context, reader);
  const choices = readersAt(context).map(({ address }) => new URLSearchParams(address.params).toString());
  if (choices.length === 0) throw notFound(context);
  throw new RequestError(
    'badRequest',
    msg('此地址需要以下参数之一：{choices}', { choices: uniq(choices).join(', ') }),
  );
}

/** A POST to a list carries its parameters in the body. */
function withBodyParams(context: RequestContext): RequestContext {
  return context.request.method === 'POST' ? { ...context, params: paramsWithBody(context) } : context;
}

function writersAt({ catalog, request }: RequestContext): WriteEndpoint[] | undefined {
  return catalog.writers.get(writerKey(request.method, pathOf(request)));
}

const route: Pick<Route, 'access' | 'idempotency' | 'handle'> = {
  idempotency: 'byHandler',
  access(asPublic) {
    const reader =
      readersAt(asPublic).length > 0 && !writersAt(asPublic) ? readerOf(withBodyParams(asPublic)) : undefined;
    return reader?.kind === 'page' && reader.page.publicRoute ? 'public' : 'either';
  },
  handle(context) {
    const writers = writersAt(context);
    if (writers) return handleWrite(context, writers);
    if (context.request.method === 'PUT' || context.request.method === 'DELETE') throw notFound(context);
    return read(withBodyParams(context.request.method === 'POST' ? asRead(context) : context));
  },
};

export function declaredRoutes({ apiPrefixes }: Catalog): Route[] {
  return [...apiPrefixes.keys()].flatMap((prefix) =>
    (['GET', 'POST', 'PUT', 'DELETE'] as const).map((method) => ({ method, path: `${prefix}/*`, ...route })),
  );
}
