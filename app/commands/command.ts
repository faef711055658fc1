import { sum } from 'lodash-es';
import type { Schemas } from '../../engine/schema/link/schemas.ts';
import { isRegionCode } from '../../engine/schema/region-code.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { type Account, findAccountByLogin } from '../../plugins/login/server/accounts.ts';
import { type OpenRuntime, openRuntime, type Setup, type SetupWithRegistry } from '../assemble.ts';

export interface Invocation {
  setup: SetupWithRegistry;
  positionals: string[];
  value: (option: string) => string | undefined;
  flag: (option: string) => boolean;
}

export interface Command {
  usage: string;
  summary: string;
  /** The minimum and maximum number of positional arguments. */
  positionals?: [number, number];
  /** Its options that take a value, and those that do not. */
  values?: string[];
  flags?: string[];
  /** Returns the exit code, or nothing for 0. */
  run(invocation: Invocation): Promise<number | void> | number;
}

export type CommandLoader = () => Promise<Command>;

export async function withRuntime<T>(setup: Setup, work: (runtime: OpenRuntime) => Promise<T>): Promise<T> {
  const runtime = await openRuntime(setup);
  try {
    return await work(runtime);
  } finally {
    await runtime.close();
  }
}

export function readWholeNumber(
  { value }: Pick<Invocation, 'value'>,
  option: string,
  max: number,
): number | undefined {
  const text = value(option);
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw new SetupError(`--${option} takes a whole number up to ${max}, not "${text}"`);
}

export function assertRegionCode(code: string, { regionCodes: codes }: Schemas): void {
  if (isRegionCode(codes, code)) return;
  const expected = codes ? `a ${sum(codes.digits)}-digit ${codes.entity} code` : 'no code in this project';
  throw new SetupError(`--region takes ${expected}; "${code}" is not one.`);
}

export function readRegion({ value }: Pick<Invocation, 'value'>, schemas: Schemas): string | undefined {
  const region = value('region');
  if (region !== undefined) assertRegionCode(region, schemas);
  return region;
}

export async function requireAccount(runtime: OpenRuntime, login: string): Promise<Account> {
  const account = await findAccountByLogin(runtime, login);
  if (!account) throw new SetupError(`There is no enabled account "${login}" in this database.`);
  return account;
}

export function assertNotInstalled({ installation }: OpenRuntime): void {
  if (installation.isInstalled) throw new SetupError('The database is not empty, so it was left as it is.');
}
