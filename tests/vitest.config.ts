/** `--mode full` adds the tests with a slow tag, and `--mode long` runs the long tests instead. */
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

// No test cuts the power.
process.env.QIPING_FSYNC = 'off';

/** These run the built product, or a database. */
const INTEGRATION = 'tests/**/*.{api,browser}.test.ts';
const API = 'tests/**/*.api.test.ts';
const LONG = 'tests/**/*.long.test.ts';

/** Each tag's tests are skipped in the modes that it lists. */
const SLOW_TAGS = [
  {
    name: 'sweep',
    description: 'Repeats one check over every page, route, sample file or seed.',
    skippedIn: ['test'],
  },
  {
    name: 'scenario',
    description: 'Walks through a whole feature in the browser, or starts the command many times.',
    skippedIn: ['test'],
  },
  { name: 'soak', description: 'An API test that takes too long for CI.', skippedIn: ['test', 'full'] },
];

const withDemo = (name: string, include: string[], options = {}) => ({
  extends: true as const,
  test: { name, include, globalSetup: 'tests/support/template-database.ts', ...options },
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
        ? [
            withDemo('long', [LONG], { testTimeout: 900_000 }),
            withDemo('in China', [API], { env: { TZ: 'Asia/Shanghai' } }),
          ]
        : [withDemo('integration', [INTEGRATION]), unit],
    tags: SLOW_TAGS.map(({ skippedIn, ...tag }) => ({ ...tag, skip: skippedIn.includes(mode) })),
    // A worker loads the product once for all its files, which share no database, server or browser.
    isolate: false,
    setupFiles: ['tests/support/keep-compiled.ts', 'tests/support/platform-time-zone.ts'],
    experimental: { fsModuleCache: true },
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 15_000 } },
    // Far from China, and with daylight saving, so that a date that depends on the machine's zone shows.
    // The API tests also run in China's zone, where real servers are: some in `.ci/run`, and all in long mode.
    env: { TZ: process.env.QIPING_TEST_TZ ?? 'America/Los_Angeles' },
  },
}));
