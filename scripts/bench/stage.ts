import { type OpenPlatform, type Setup, WEB_ROOT } from '../../app/assemble.ts';
import { requireAccount, requireStation, withPlatform } from '../../app/commands/command.ts';
import { operatorContext } from '../../app/install.ts';
import { createServer } from '../../engine/server/http/server.ts';
import { openStationToken } from '../../plugins/filling/server/station-tokens.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';

/** A running server, and a way to call it as one of the demo's accounts. */
export interface Stage {
  platform: OpenPlatform;
  databaseUrl?: string;
  origin: string;
  tokens: Record<string, string>;
  call: <T>(login: string, url: string, init?: RequestInit) => Promise<T>;
  close: () => Promise<void>;
}

export function callerOf(origin: string, tokens: Stage['tokens']): Stage['call'] {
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

export async function stageOn(platform: OpenPlatform): Promise<Stage> {
  const server = await createServer(platform, { webRoot: WEB_ROOT });
  const origin = await server.listen({ port: 0, host: '127.0.0.1' });
  const tokens: Stage['tokens'] = {
    device: await openStationToken(
      operatorContext(platform),
      (await requireStation(platform, 'S0001')).id,
      'bench',
    ),
  };
  for (const login of ['city', 'district', 'station']) {
    tokens[login] = await openSession(
      platform.database.sql,
      (await requireAccount(platform, login)).id,
      'browser',
    );
  }
  return { platform, origin, tokens, call: callerOf(origin, tokens), close: () => server.close() };
}

export function withStage<T>(setup: Setup, work: (stage: Stage) => Promise<T>): Promise<T> {
  return withPlatform(setup, async (platform) => {
    const stage = await stageOn(platform);
    return work({ ...stage, databaseUrl: setup.databaseUrl }).finally(stage.close);
  });
}
