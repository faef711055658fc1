import { type OpenRuntime, type Setup, WEB_ROOT } from '../../app/assemble.ts';
import { requireStation } from '../../app/commands/archive/stations.ts';
import { requireAccount, withRuntime } from '../../app/commands/command.ts';
import { operatorContext } from '../../app/install.ts';
import { createServer } from '../../engine/server/http/server.ts';
import { createStationToken } from '../../plugins/filling/server/station-tokens.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';

/** A running server, and a way to call it as one of the demo's accounts. */
export interface BenchServer {
  runtime: OpenRuntime;
  databaseUrl?: string;
  data?: string;
  origin: string;
  tokens: Record<string, string>;
  call: <T>(login: string, url: string, init?: RequestInit) => Promise<T>;
  close: () => Promise<void>;
}

export function createClient(origin: string, tokens: BenchServer['tokens']): BenchServer['call'] {
  return async <T>(login: string, url: string, init?: RequestInit): Promise<T> => {
    const response = await fetch(origin + url, {
      ...init,
      headers: {
        authorization: `Bearer ${tokens[login]}`,
        ...(typeof init?.body === 'string' && { 'content-type': 'application/json' }),
      },
    });
    if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as T;
  };
}

export async function startBenchServer(runtime: OpenRuntime): Promise<BenchServer> {
  const server = await createServer(runtime, { webRoot: WEB_ROOT });
  const origin = await server.listen({ port: 0, host: '127.0.0.1' });
  const tokens: BenchServer['tokens'] = {
    device: await createStationToken(
      operatorContext(runtime),
      (await requireStation(runtime, 'S0001')).id,
      'bench',
    ),
  };
  for (const login of ['city', 'district', 'station']) {
    tokens[login] = await openSession(
      runtime.database.sql,
      (await requireAccount(runtime, login)).id,
      'browser',
    );
  }
  return { runtime, origin, tokens, call: createClient(origin, tokens), close: () => server.close() };
}

export function withBenchServer<T>(setup: Setup, work: (bench: BenchServer) => Promise<T>): Promise<T> {
  return withRuntime(setup, async (runtime) => {
    const bench = await startBenchServer(runtime);
    return work({ ...bench, databaseUrl: setup.databaseUrl, data: setup.data }).finally(bench.close);
  });
}
