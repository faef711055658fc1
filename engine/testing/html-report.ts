/** A page that opens from the disk: it has no script, and loads nothing but the screenshots beside it. */
import { basename } from 'node:path';
import { groupBy } from 'lodash-es';
import { formatInstant } from '../schema/calendar.ts';
import styles from './html-report.css?raw';
import { Markup, markup } from './markup.ts';
import { countsOf, type PageRun, type Result, type Run, formatCounts } from './results.ts';

export const SCREENSHOTS = 'screenshots';

const SECTIONS = { failed: 'Failed', skipped: 'Not tested', passed: 'Passed' };

/** A page's first test is that it has rows. An empty page counts as not tested, even if its permission checks pass. */
function outcomeOf({ results }: PageRun): Result['outcome'] {
  return countsOf(results).failed > 0 ? 'failed' : (results[0]?.outcome ?? 'skipped');
}

function resultList(results: Result[] = []): Markup {
  const items = results.map(({ name, outcome, reason, details = reason }) => {
    const why = outcome === 'failed' ? markup`<pre>${details}</pre>` : reason && `: ${reason}`;
    return markup`<li class="${outcome}"><b>${outcome}</b> ${name}${why}</li>`;
  });
  return markup`<ul>${items}</ul>`;
}

function picture({ id, screenshot }: PageRun): Markup {
  if (!screenshot) return markup`<p>No screenshot was taken.</p>`;
  const url = `${SCREENSHOTS}/${encodeURIComponent(basename(screenshot))}`;
  return markup`<a href="${url}"><img src="${url}" alt="Screenshot of ${id}" loading="lazy"></a>`;
}

function article(page: PageRun): Markup {
  const { id, title, results, seconds } = page;
  const { failed, skipped, passed } = groupBy(results, 'outcome');
  return markup`
<article id="${id}" class="${outcomeOf(page)}">
  <div>
    <h3>${id} <span lang="zh">${title}</span></h3>
    <p>${formatCounts(results)} in ${seconds.toFixed(1)} s</p>
    ${[failed, skipped].map((some) => some && resultList(some))}
    ${passed && markup`<details><summary>What passed</summary>${resultList(passed)}</details>`}
  </div>
  ${picture(page)}
</article>`;
}

export function htmlReport({ description, region, start, seconds, pages }: Run): string {
  const all = pages.flatMap(({ results }) => results);
  const byOutcome = groupBy(pages, outcomeOf);
  const sections = Object.entries(SECTIONS).map(([outcome, heading]) => {
    const some = byOutcome[outcome];
    return (
      some &&
      markup`<h2 id="${outcome}">${heading} (${some.length} of ${pages.length} pages)</h2>${some.map(article)}`
    );
  });
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Smoke tests: ${formatCounts(all)}</title>
<style>${new Markup(styles)}</style>
<header class="${byOutcome.failed ? 'failed' : 'passed'}">
  <h1>${formatCounts(all)}</h1>
  <p>Smoke tests of ${description}${region && `, in region ${region}`}. Started ${formatInstant(start)}, took ${Math.round(seconds)} s.</p>
  <nav>${byOutcome.failed?.map(({ id }) => markup`<a href="#${id}">${id}</a>`)}</nav>
</header>
${sections}
</html>
`.text;
}
