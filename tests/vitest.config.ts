/** `--mode full` adds the tests that are tagged as sweeps, and `--mode long` runs the soak tests instead. */
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

// No test cuts the power.
process.env.QIPING_FSYNC = 'off';

/** These run the built product, or a database. */
const INTEGRATION = 'tests/**/*.{api,browser}.test.ts';
const LONG = 'tests/**/*.long.test.ts';

/** `.ci/run` has time for these on the embedded database only. */
const LONG_ON_POSTGRES = process.env.DATABASE_URL
  ? ['tests/**/{every-route,command-line,designer,restored-sign-ins}.api.test.ts']
  : [];

const withDemo = (name: string, include: string[]) => ({
  extends: true as const,
  test: { name, include, globalSetup: 'tests/support/template-database.ts' },
});

const unit = {
  extends: true as const,
  test: { name: 'unit', include: ['tests/**/*.test.ts'], exclude: [INTEGRATION, LONG] },
};

export default defineConfig(({ mode }) => ({
  root: resolve(import.meta.dirname, '..'),
  resolve: {
    alias: {
      'qiping/plugin': resolve('engine/public/plugin.ts'),
      'qiping/web': resolve('engine/public/web.ts'),
    },
  },
  test: {
    projects:
      mode === 'long'
        ? [withDemo('long', [LONG, ...LONG_ON_POSTGRES])]
        : [withDemo('integration', [INTEGRATION]), unit],
    tags: [
      {
        name: 'sweep',
        description: 'Repeats one check over every page, route, sample file or seed.',
        skip: mode === 'test',
      },
    ],
    // A worker loads the product once for all its files, which share no database, server or browser.
    isolate: false,
    setupFiles: ['tests/support/keep-compiled.ts', 'tests/support/platform-time-zone.ts'],
    experimental: { fsModuleCache: true },
    // Packing builds dist/ anew, from which the other long test starts its server.
    maxWorkers: mode === 'long' ? 1 : 2,
    testTimeout: mode === 'long' ? 900_000 : 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 15_000 } },
    // Far from China, and with daylight saving, so that a date that depends on the machine's zone shows.
    // `.ci/run` also runs the API tests in China's zone, where real servers are.
    env: { TZ: process.env.QIPING_TEST_TZ ?? 'America/Los_Angeles' },
  },
}));
