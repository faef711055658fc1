/**
 * Routes a request to the schema that declares its path. Regions declare different paths, so the look-up happens for
 * each request.
 */
import { maxBy, uniq } from 'lodash-es';
import { writerKey } from '../../schema/link/endpoints.ts';
import type { Address, Reader, Writer } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { Refusal } from '../refusal.ts';
import { type Call, notFound, paramsWithBody, pathOf, type Route } from './call.ts';
import { asReading } from './call-terms.ts';
import { answer } from './readers.ts';
import { write } from './writers.ts';

function readersAt({ catalog, request }: Call): { address: Address; reader: Reader }[] {
  return catalog.readers.get(pathOf(request).toLowerCase()) ?? [];
}

/**
 * Several readers may share a path. The one with the most matching fixed parameters wins, and otherwise the default
 * one.
 */
function readerOf(call: Call): Reader | undefined {
  const all = readersAt(call);
  const fixed = (address: Address): (boolean | undefined)[] =>
    Object.entries(address.params).map(([name, value]) => {
      const given = call.params.one(name);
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

function read(call: Call): unknown {
  const reader = readerOf(call);
  if (reader) return answer(call, reader);
  const choices = readersAt(call).map(({ address }) => new URLSearchParams(address.params).toString());
  if (choices.length === 0) throw notFound(call);
  throw new Refusal(
    'badRequest',
    phrase('此地址需要以下参数之一：{choices}', { choices: uniq(choices).join(', ') }),
  );
}

/** A POST to a list carries its parameters in the body. */
function asRead(call: Call): Call {
  return call.request.method === 'POST' ? { ...call, params: paramsWithBody(call) } : call;
}

function writersAt({ catalog, request }: Call): Writer[] | undefined {
  return catalog.writers.get(writerKey(request.method, pathOf(request)));
}

const route: Pick<Route, 'access' | 'idempotency' | 'handle'> = {
  idempotency: 'byHandler',
  access(asPublic) {
    const reader =
      readersAt(asPublic).length > 0 && !writersAt(asPublic) ? readerOf(asRead(asPublic)) : undefined;
    return reader?.kind === 'page' && reader.page.publicRoute ? 'public' : 'either';
  },
  handle(call) {
    const writers = writersAt(call);
    if (writers) return write(call, writers);
    if (call.request.method === 'PUT' || call.request.method === 'DELETE') throw notFound(call);
    return read(asRead(call.request.method === 'POST' ? asReading(call) : call));
  },
};

export const declaredRoutes: Route[] = ['/api/*', '/javaApi/*', '/swagger/*'].flatMap((path) =>
  (['GET', 'POST', 'PUT', 'DELETE'] as const).map((method) => ({ method, path, ...route })),
);
