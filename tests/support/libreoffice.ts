import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** Commas, quotes and UTF-8; cells as they are shown; a file for each sheet. */
const AS_CSV = 'csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1';

/** Installs Debian's package unless there is a LibreOffice already. */
export function needLibreOffice() {
  if (spawnSync('soffice', ['--version']).status === 0) return;
  const apt = `${process.getuid?.() === 0 ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive apt-get`;
  execFileSync('sh', ['-c', `${apt} update && ${apt} install -y --no-install-recommends libreoffice-calc`]);
}

/** What LibreOffice shows of a workbook: each sheet as CSV, by its name. */
export function openedByLibreOffice(workbook) {
  const folder = mkdtempSync(join(tmpdir(), 'qiping-test-'));
  try {
    writeFileSync(join(folder, 'book.xlsx'), workbook);
    const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
    execFileSync('soffice', [profile, '--headless', '--convert-to', AS_CSV, 'book.xlsx'], {
      cwd: folder,
      env: { ...process.env, LC_ALL: 'C.UTF-8' },
      stdio: 'pipe',
    });
    const files = readdirSync(folder).filter((name) => name.endsWith('.csv'));
    return Object.fromEntries(
      files.map((name) => [
        name.slice('book-'.length, -'.csv'.length),
        readFileSync(join(folder, name), 'utf8'),
      ]),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
