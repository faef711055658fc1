/** Makes sure that there is a browser for the tests. */
import { spawnSync } from 'node:child_process';
import { findChromium } from '../engine/testing/chromium.ts';

function run(command: string): boolean {
  console.log(`> ${command}`);
  return spawnSync(command, { shell: true, stdio: 'inherit', timeout: 600_000 }).status === 0;
}

if (!findChromium()) {
  console.log("No Chromium or Chrome is installed. Installing Playwright's.");
  if (!run('npx playwright-core install --no-shell chromium')) {
    console.log("That download failed. Installing Debian's Chromium, with Chinese fonts.");
    const apt = `${process.getuid?.() === 0 ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive apt-get`;
    run(`${apt} update && ${apt} install -y chromium fonts-noto-cjk`);
  }
}

const path = findChromium();
console.log(
  path
    ? `Testing with ${path}`
    : 'No browser could be installed. Install Chromium, or set CHROME_PATH to one.',
);
process.exitCode = path ? 0 : 1;
