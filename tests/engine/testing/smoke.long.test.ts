/** What `qiping smoke` does for testers and is too slow for every run. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { omitBy } from 'lodash-es';
import { expect, test } from 'vitest';
import { connectToTarget } from '../../../engine/testing/deployed-target.ts';
import { choosePages } from '../../../engine/testing/choose-pages.ts';
import { emitSpecs } from '../../../engine/testing/emit/emit.ts';
import { scratchFolder, useCity } from '../../support/city.ts';
import { qiping } from '../../support/command.ts';
import { runSpecs } from '../../support/emitted-specs.ts';

const city = useCity();
const out = scratchFolder();

test('the emitted specs of a list, a report with grouped headers, a tree and a public page pass', async () => {
  const target = await connectToTarget(city.origin, await city.token('admin'));
  const pages = ['GasCylinder/CylinderList', 'DataAnalysis/ApprovalTime', 'Setting/Menu', 'Public'];
  const folder = join(out, 'specs');
  await emitSpecs(target, choosePages(target.pages, pages), folder);
  const outcomes = await runSpecs(folder, city.origin, target.token);
  expect(omitBy(outcomes, (outcome) => outcome === 'passed' || outcome === 'skipped')).toEqual({});
  for (const kind of ['shows', 'filters', 'sorts', 'turns', 'rows behind', 'details', 'the form', 'exports'])
    expect(Object.entries(outcomes)).toContainEqual([expect.stringContaining(kind), 'passed']);
});

test("the throwaway demo is made in the region that is asked for, and has rows for that region's own page", () => {
  const junit = join(out, 'junit.xml');
  expect(
    qiping({}, 'smoke', 'GasCylinder/CustodialList', '--region', '440900', '--junit', junit).status,
  ).toBe(0);
  expect(readFileSync(junit, 'utf8')).toContain('name="has rows"></testcase>');
});

test("a region's page that is named without its region gets a hint", () => {
  expect(qiping({}, 'smoke', 'GasCylinder/CustodialList')).toMatchObject({
    status: 1,
    stderr: 'Unknown page "GasCylinder/CustodialList". Region 440900 has it: add --region 440900.\n',
  });
});
