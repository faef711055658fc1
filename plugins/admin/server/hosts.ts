import { eachDraft, msg, parseLinks, type SaveRule } from 'qiping/plugin';

export const hostRule: SaveRule = eachDraft(({ values, problems }) => {
  // People often paste a URL where a host name is expected.
  const typed = String(values.domain).replace(/^https?:\/\//i, '');
  const domain = URL.parse(`http://${typed}`)?.hostname;
  if (domain) values.domain = domain;
  else problems.push({ field: 'domain', message: msg('应是域名或 IP 地址，如 qiping.example') });

  const [line] = parseLinks(String(values.footerLinks ?? '')).find(([, address]) => !address) ?? [];
  if (line) problems.push({ field: 'footerLinks', message: msg('“{line}”应写作：名称 地址', { line }) });
});
