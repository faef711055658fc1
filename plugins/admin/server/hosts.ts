import { pick } from 'lodash-es';
import {
  brandingOf,
  eachDraft,
  isHttpUrl,
  msg,
  notAnHttpUrl,
  parseLinks,
  type RequestContext,
  type Route,
  type SaveRule,
  type Values,
} from 'qiping/plugin';

export const hostRule: SaveRule = eachDraft(({ values, problems }) => {
  // People often paste a URL where a host name is expected.
  const typed = String(values.domain).replace(/^https?:\/\//i, '');
  const domain = URL.parse(`http://${typed}`)?.hostname;
  if (domain) values.domain = domain;
  else problems.push({ field: 'domain', message: msg('应是域名或 IP 地址，如 qiping.example') });

  if (values.enterpriseUrl && !isHttpUrl(String(values.enterpriseUrl)))
    problems.push({ field: 'enterpriseUrl', message: notAnHttpUrl() });
  const [line] = parseLinks(String(values.footerLinks ?? '')).find(([, address]) => !address) ?? [];
  if (line) problems.push({ field: 'footerLinks', message: msg('“{line}”应写作：名称 地址', { line }) });
  if (!values.wechatAppId !== !values.wechatSecret)
    problems.push({
      field: values.wechatAppId ? 'wechatSecret' : 'wechatAppId',
      message: msg('AppID 和 AppSecret 要一起填写'),
    });
});

function hostConfig(context: RequestContext): Values {
  const {
    code = null,
    title,
    applicationName = title,
    temstyle = null,
    enterpriseUrl = null,
    amapKey = null,
  } = brandingOf(context);
  return {
    code,
    title: context.t(title),
    applicationName: context.t(applicationName),
    temstyle,
    enterpriseUrl,
    amapKey,
  };
}

export const hostRoutes: Route[] = [
  { method: 'GET', path: '/api/samr/Front/frontEnd', access: 'either', handle: hostConfig },
  {
    method: 'GET',
    path: '/api/samr/Front/GetApplicationName',
    access: 'either',
    handle: (context) => pick(hostConfig(context), 'applicationName'),
  },
];
