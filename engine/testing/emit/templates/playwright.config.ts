import { defineConfig } from '@playwright/test';

export default defineConfig({
  use: {
    baseURL: process.env.QIPING_URL ?? 'http://127.0.0.1:3000',
    // Without it, Playwright takes the browser of `npx playwright install chromium`.
    launchOptions: { executablePath: process.env.CHROME_PATH },
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
  },
});
