/** What a blank project loads names nothing of the gas platform or of China. Those are declared by their modules. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const { plugins } = JSON.parse(readFileSync('schemas/core/module.json', 'utf8'));
const FOLDERS = ['engine', 'schemas/core', 'schemas/meta', ...plugins.map((name) => `plugins/${name}`)];

const lines = FOLDERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(tsx?|json|sql|css|html)$/.test(name))
    .map((name) => join(folder, name))
    .flatMap((file) =>
      readFileSync(file, 'utf8')
        .split('\n')
        .map((text) => ({ file, text })),
    ),
);

/** Names that released data, schemas and clients use. The first two are a region's code and its name. */
const RELEASED_NAMES =
  /division_?code|divisionName|createDivision|division: caller\.region|\/api\/samr\/Auth|0025-last-fillings\.sql/gi;

test.each([
  ['gas', /cylinder|\bgas\b|\blpg\b|fillings|vessel|insurance|cockpit|气瓶|钢瓶|充装|气站|燃气|液化|监管/i],
  ["the platform's callers", /station|regulator|institution|inspector|samr/i],
  ["China's time zone", /Shanghai|Beijing|北京|GMT\+8|UTC\+8/i],
  ["China's divisions", /division|province|\bcounty|区划|[省市县]级/i],
  ["China's numbers", /身份证|信用代码|车牌|idCard|creditCode|1\[3-9\]/i],
  ["China's services", /china|pinyin|wechat|微信|\bamap|高德|\btemstyle/i],
  ["the platform's prefixes", /javaApi|['"`]\/swagger/i],
])('the framework does not name %s', (_, words) => {
  const found = lines.filter(({ text }) => words.test(text.replace(RELEASED_NAMES, '')));
  expect(lines.length).toBeGreaterThan(10_000);
  expect(found.map(({ file, text }) => `${file}: ${text.trim()}`)).toEqual([]);
});

test('only the reading of "CST" in a cell names an offset', () => {
  const found = lines.filter(({ text }) => text.includes('+08:00'));
  expect(found.map(({ file }) => file)).toEqual([join('engine/schema/field-types/typed-date.ts')]);
});
