/** Follows a tutorial in an empty folder: its commands go to a shell as they stand, and its code into the files. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';

const STEP =
  /```(?<language>\w+)\n(?<code>[^]*?)```|Sign in as `(?<login>\w+)` and open `\/(?<page>\S+)`|Save, and|Stop the server/g;

function applyDiff(path, diff) {
  const [before, after] = ['-', '+'].map((sign) =>
    diff
      .split('\n')
      .flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []))
      .join('\n'),
  );
  const text = readFileSync(path, 'utf8');
  expect(text).toContain(before);
  writeFileSync(path, text.replace(before, after));
}

/**
 * `onOpen` is called where the text says to open a page, and `onSave` where it says to save. Both get a function that
 * calls the server as one of `logins`. Returns all that the commands have printed.
 */
export async function followTutorial(file, { logins, onOpen, onSave }) {
  const tutorial = readFileSync(file, 'utf8');
  const root = mkdtempSync(join(tmpdir(), 'qiping-tutorial-'));
  const bin = join(root, 'bin');
  mkdirSync(bin);
  symlinkSync(resolve('dist/server/cli.js'), join(bin, 'qiping'));
  const shell = {
    cwd: root,
    env: { ...process.env, DATABASE_URL: '', PATH: bin + delimiter + process.env.PATH },
  };
  let printed = '';
  let server;
  let tokens;

  function run(command) {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { ...shell, encoding: 'utf8' });
    expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
    printed += stdout;
    return stdout;
  }

  async function stop() {
    server?.child.kill('SIGINT');
    await server?.exited;
    server = undefined;
  }
  onTestFinished(() => stop().then(() => rmSync(root, { recursive: true })));

  async function serve(command) {
    const child = spawn('sh', ['-c', `exec ${command} --port 0`], {
      ...shell,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    server = { child, exited: once(child, 'exit'), output: '' };
    child.stdout.on('data', (text) => (server.output += text));
    await expect.poll(() => server.output, { timeout: 300_000 }).toMatch(/http:\S+\n/);
    server.origin = /http:\S+/.exec(server.output)[0];
    if (tokens) return;
    // The embedded database admits no `qiping token` beside a server, so the first start is made twice.
    await stop();
    const data = /--data \S+/.exec(command)?.[0] ?? '';
    tokens = new Map(logins.map((login) => [login, run(`qiping token ${login} ${data}`).trim()]));
    await serve(command);
  }

  async function call(login, path, json) {
    const headers = { authorization: `Bearer ${tokens.get(login)}`, 'content-type': 'application/json' };
    const write = json && { method: 'POST', body: JSON.stringify(json) };
    return (await fetch(server.origin + path, { headers, ...write })).json();
  }

  async function runBlock(code) {
    for (const command of code.trim().split(/(?<!\\)\n/)) {
      if (command.startsWith('cd ')) shell.cwd = join(shell.cwd, command.slice(3));
      else if (command.startsWith('qiping serve')) await serve(command);
      else run(command);
    }
  }

  for (const { 0: step, groups, index } of tutorial.matchAll(STEP)) {
    const { language, code, login, page } = groups;
    const lastFile = () =>
      join(shell.cwd, [...tutorial.slice(0, index).matchAll(/`(\S+\.(?:json|mjs))`/g)].at(-1)[1]);
    if (language === 'json') expect(readFileSync(lastFile(), 'utf8')).toBe(code);
    if (language === 'js') writeFileSync(lastFile(), code);
    if (language === 'diff') applyDiff(lastFile(), code);
    if (language === 'sh') await runBlock(code);
    if (page) await onOpen[page](call, await call(login, `/api/data/${page}?CountPerPage=500`));
    if (step.startsWith('Save')) await onSave(call);
    if (step.startsWith('Stop')) await stop();
  }
  return printed;
}
