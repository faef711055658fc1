import { castArray, sumBy } from 'lodash-es';
import { isEmpty } from '../schema/json.ts';
import { closestName } from '../schema/load/problem.ts';
import { msg } from '../schema/messages.ts';
import { RequestError } from './errors.ts';

const MAX_VALUES = 500;
const MAX_LENGTH = 4000;
/** The limits for one request. A bulk action may name 10,000 rows. */
const TOTALS = { names: 2000, values: 20_000 };

/** A request's parameters. Names are case-insensitive, and an empty value counts as absent. */
export class Params {
  private readonly byName = new Map<string, { name: string; values: string[] }>();

  constructor(source: object) {
    const entries = Object.entries(source) as [string, unknown][];
    if (
      entries.length > TOTALS.names ||
      sumBy(entries, ([, value]) => castArray(value).length) > TOTALS.values
    )
      throw new RequestError('badRequest', msg('一次请求最多只能有 {names} 个参数、{values} 个值', TOTALS));
    for (const [written, value] of entries) {
      const name = written.replace(/\[\d*\]$/, '');
      const values = castArray(value).filter((each) => !isEmpty(each));
      if (values.some((each) => typeof each === 'object' || String(each).length > MAX_LENGTH)) {
        throw new RequestError(
          'badRequest',
          msg('参数 {name} 应是不超过 {limit} 个字符的文字或数字', { name, limit: MAX_LENGTH }),
        );
      }
      const texts = values.map((each) => String(each).trim()).filter(Boolean);
      if (texts.length === 0) continue;
      const all = this.all(name);
      for (const text of texts) all.push(text);
      this.byName.set(name.toLowerCase(), { name, values: all });
    }
  }

  all(name: string): string[] {
    return this.byName.get(name.toLowerCase())?.values ?? [];
  }

  /** An object from which the constructor rebuilds the same parameters. */
  asObject(): object {
    return Object.fromEntries([...this.byName.values()].map(({ name, values }) => [name, values]));
  }

  /** A list, written by repeating the parameter or with commas. */
  list(name: string, splitsAtCommas = true): string[] {
    const values = this.all(name).flatMap((value) => (splitsAtCommas ? value.split(',') : value));
    if (values.length <= MAX_VALUES) return values.map((value) => value.trim()).filter(Boolean);
    throw new RequestError(
      'badRequest',
      msg('参数 {name} 最多只能有 {limit} 个值', { name, limit: MAX_VALUES }),
    );
  }

  one(name: string): string | undefined {
    const [value, ...others] = this.all(name);
    if (others.every((other) => other === value)) return value;
    throw new RequestError('badRequest', msg('参数 {name} 最多只能有 {limit} 个值', { name, limit: 1 }));
  }

  choice<T extends string>(name: string, options: readonly T[]): T | undefined {
    const value = this.one(name);
    const chosen = options.find((option) => option.toLowerCase() === value?.toLowerCase());
    if (value === undefined || chosen) return chosen;
    throw new RequestError(
      'badRequest',
      msg('参数 {name} 不能是“{value}”，可选：{options}', { name, value, options: options.join(', ') }),
    );
  }

  flag(name: string): boolean {
    return this.choice(name, ['true', 'false']) === 'true';
  }

  /** A whole number from 1 to `max`. */
  count(name: string, max = 1e12): number | undefined {
    const value = this.one(name);
    if (value === undefined) return undefined;
    if (/^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= max) return Number(value);
    throw new RequestError(
      'badRequest',
      msg('参数 {name} 应是 1 到 {max} 的整数，不能是“{value}”', { name, max, value }),
    );
  }

  id(name: string): number | undefined {
    return this.count(name, 1e15 - 1);
  }

  required(name: string): string {
    const value = this.one(name);
    if (value === undefined) throw new RequestError('badRequest', msg('缺少参数 {name}', { name }));
    return value;
  }

  requiredId(name: string): number {
    return this.id(name) ?? Number(this.required(name));
  }

  /** Ignoring a misspelt filter would return rows that the caller did not ask for. */
  rejectUnknown(known: string[]): void {
    const lower = new Set(known.map((name) => name.toLowerCase()));
    const name = [...this.byName].find(([key]) => !lower.has(key))?.[1].name;
    if (name === undefined) return;
    const closest = closestName(name, known);
    throw new RequestError(
      'badRequest',
      closest
        ? msg('没有参数 {name}，是否应为 {closest}？', { name, closest })
        : msg('没有参数 {name}', { name }),
    );
  }
}
