/** A running server under test, of which only the URL and one token are known. */
import { isHttpUrl } from '../schema/configure/hosts.ts';
import { lineageOf } from '../schema/region-code.ts';
import type { PageSummary, SiteView } from '../schema/view/views.ts';
import { SetupError } from '../server/errors.ts';
import { createThrottledClient } from './throttled-client.ts';
import type { ListedPage, Target } from './page-under-test.ts';

/** Page ids become file names, so an id of any other form is ignored. */
const PAGE_ID = /^\w+\/\w+$/;

async function fetchSite(
  { origin, fetch }: Pick<Target, 'origin' | 'fetch'>,
  token?: string,
): Promise<SiteView> {
  const response = await fetch('/api/site', token).catch((error: Error) => {
    throw new SetupError(`${error.message}. Check --url, and that the server is running.`);
  });
  const elsewhere = response.headers.get('location');
  if (elsewhere)
    throw new SetupError(`${origin} redirects to ${elsewhere}. Give --url the server's own address.`);
  if (token && response.status === 401)
    throw new SetupError(
      `${origin} refuses the token: it is wrong or has expired. \`qiping token LOGIN\` on that server prints one.`,
    );
  const site = (await response.json().catch(() => null)) as SiteView | null;
  if (!Array.isArray(site?.publicPages))
    throw new SetupError(
      `${origin} does not answer as a Qiping server: /api/site gave status ${response.status} and no site. Check --url.`,
    );
  return site;
}

/** Connects to the server. If a `region` is given, verifies that the token's account gets that region's pages. */
export async function connectToTarget(url: string, token: string, region?: string): Promise<Target> {
  if (!isHttpUrl(url))
    throw new SetupError(`--url takes an address that starts with http:// or https://, not "${url}".`);
  if (!/^[!-~]+$/.test(token))
    throw new SetupError('The token has spaces or other characters that no token has. Copy it again.');
  const { origin } = new URL(url);
  const server = { origin, ...createThrottledClient(origin) };
  // The token is sent only once the address is known to be the right kind of server.
  const open = await fetchSite(server);
  const { code } = await fetchSite(server, token);

  const isElsewhere = (code?: string): boolean => !!region && !lineageOf(code).includes(region);
  if (isElsewhere(code))
    throw new SetupError(
      `The token's account gets the pages of ${code}. To test ${region}, give the token of an account there.`,
    );
  const skipReason = isElsewhere(open.code)
    ? `at this address the public gets the pages of ${open.code}, not of ${region}`
    : undefined;
  const listing = await server.fetch('/api/pages', token);
  if (!listing.ok)
    throw new SetupError(`${origin} lists no pages: /api/pages gave status ${listing.status}.`);
  const pages: ListedPage[] = [
    ...((await listing.json()) as PageSummary[]),
    ...open.publicPages.map(({ id, title, route }) => ({
      id,
      title,
      publicRoute: route,
      skipReason,
    })),
  ];
  return {
    ...server,
    token,
    region: code,
    pages: pages.filter(({ id }) => PAGE_ID.test(id)),
    isDeployed: true,
  };
}
