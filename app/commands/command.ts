import { isDivision } from '../../plugins/china/division-code.ts';
import { selectRecords } from '../../engine/server/records.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { type Account, findAccountByLogin } from '../../plugins/login/server/accounts.ts';
import { type OpenRuntime, openRuntime, type Setup } from '../assemble.ts';

export interface Invocation {
  setup: Setup;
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

export function readRegion({ value }: Pick<Invocation, 'value'>): string | undefined {
  const region = value('region');
  if (region === undefined || isDivision(region)) return region;
  throw new SetupError(`--region takes a six-digit division code; "${region}" is not one.`);
}

export async function requireAccount(runtime: OpenRuntime, login: string): Promise<Account> {
  const account = await findAccountByLogin(runtime, login);
  if (!account) throw new SetupError(`There is no enabled account "${login}" in this database.`);
  return account;
}

export async function requireStation(
  { database }: OpenRuntime,
  stationCode: string,
): Promise<{ id: number; divisionCode: string }> {
  const [station] = await selectRecords<{ id: number; divisionCode: string }>(database.sql, 'station', {
    stationCode,
  });
  if (!station) throw new SetupError(`There is no station with the code "${stationCode}".`);
  return station;
}

export function assertNotInstalled({ installation }: OpenRuntime): void {
  if (installation.isInstalled) throw new SetupError('The database is not empty, so it was left as it is.');
}
