import { flatMap } from 'lodash-es';
import { expect, test } from 'vitest';
import { WEB_ROOT } from '../../../app/assemble.ts';
import { withRuntime } from '../../../app/commands/command.ts';
import { demoCallers } from '../../../app/demo/accounts.ts';
import { fillDemo } from '../../../app/demo/index.ts';
import { catalogFor } from '../../../engine/server/runtime.ts';
import { smokeWrites } from '../../../engine/testing/writes/smoke-writes.ts';
import { unsound } from '../../support/smoke.ts';

// `qiping smoke` passes with a write that it had to skip.
test('no built-in form or transition is skipped', () =>
  withRuntime({}, async (runtime) => {
    await fillDemo(runtime, { fillings: 6000 });
    const { pages, disabled } = catalogFor(runtime);
    const enabled = [...pages.values()].filter(({ id }) => !disabled.has(id));
    const tested = await smokeWrites(runtime, WEB_ROOT, await demoCallers(runtime), enabled);
    expect(tested.length).toBeGreaterThan(250);
    expect(unsound(flatMap(tested, 'results'))).toEqual([]);
  }));
