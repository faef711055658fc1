import { pick, pickBy } from 'lodash-es';
import type { Catalog } from '../model.ts';
import { type Message, msg } from '../messages.ts';
import type { Host } from './edits.ts';

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\/\S+$/i.test(text) && URL.canParse(text);
}

export const notAnHttpUrl = (): Message => msg('应是以 http:// 或 https:// 开头的网址');

/** Parses lines that each have a label and a URL. The URL is undefined for a line in any other form. */
export function parseLinks(text: string): [label: string, address: string | undefined][] {
  return linesOf(text).map((line) => {
    const [, label = line, address] = /^(.+?)[\s=:：,，]+((?:https?:\/)?\/\S*)$/i.exec(line) ?? [];
    return [label, address];
  });
}

/** Applies a host's branding to the region's. A setting that the host leaves empty keeps the region's value. */
export function applyHostSettings({ region, regionKeys }: Catalog, host: Host): Catalog['region'] {
  const { footerLinks, recordNumbers } = host;
  const own = {
    ...pick(host, 'title', 'applicationName', 'enterpriseUrl', ...Object.keys(pickBy(regionKeys, 'public'))),
    footerLinks: footerLinks && Object.fromEntries(parseLinks(footerLinks)),
    recordNumbers: recordNumbers && linesOf(recordNumbers),
  };
  return { ...region, ...pickBy(own) };
}
