import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const FILES = [
  ...readdirSync('.'),
  ...readdirSync('docs', { recursive: true }).map((name) => join('docs', name)),
].filter((path) => path.endsWith('.md') && !path.includes('node_modules'));

const proseOf = (path) => readFileSync(path, 'utf8').replace(/^ *```[^]*?^ *```$/gm, '');
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

/** GitHub keeps a heading's letters, digits and hyphens, and numbers the headings that repeat. */
function anchorsOf(path) {
  const slugs = matches(proseOf(path), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((each) => each === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

function linksOf(file) {
  return matches(proseOf(file).replace(/`[^`\n]*`/g, ''), /\]\(([^)\s]+)\)/g)
    .filter((link) => !/^\w+:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split('#').map(decodeURIComponent);
      return { name: `${file}: ${link}`, target: path ? join(dirname(file), path) : file, anchor };
    });
}

test('every relative link leads to a file, and to a heading if it names one', () => {
  const links = FILES.flatMap(linksOf);
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(broken.map(({ name }) => name)).toEqual([]);
});

test('every source path that the docs name exists', () => {
  // A reader's own project has folders called schemas and plugins too, so those count only with one of our names.
  const ours = ['schemas', 'plugins'].flatMap((folder) =>
    readdirSync(folder).map((name) => `${folder}/${name}`),
  );
  const pattern = new RegExp(`\`((?:engine|app|scripts|tests|docs|${ours.join('|')})/[\\w./-]*)\``, 'g');
  const named = FILES.flatMap((file) => matches(proseOf(file), pattern).map((path) => ({ file, path })));
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter(({ path }) => !existsSync(path))).toEqual([]);
});

test('the index lists every page of the manual', () => {
  const listed = linksOf('docs/README.md').map(({ target }) => target);
  const pages = FILES.filter((path) => /^docs\/(framework|platform)\//.test(path));
  expect(pages.filter((path) => !listed.includes(path))).toEqual([]);
});

test('every screenshot is shown on some page', () => {
  const shown = FILES.flatMap(linksOf).map(({ target }) => target);
  const images = readdirSync('docs/images').map((name) => join('docs/images', name));
  expect(images.filter((path) => !shown.includes(path))).toEqual([]);
});
