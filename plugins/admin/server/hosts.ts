import { pick } from 'lodash-es';
import { isWebAddress, linksIn, notAWebAddress } from '../../../engine/schema/configure/hosts.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { type Call, presentationOf, type Route } from '../../../engine/server/http/call.ts';
import { eachDraft, type SaveRule } from '../../../engine/server/plugin.ts';

export const hostRule: SaveRule = eachDraft(({ values, problems }) => {
  // People often paste a URL where a host name is expected.
  const typed = String(values.domain).replace(/^https?:\/\//i, '');
  const domain = URL.parse(`http://${typed}`)?.hostname;
  if (domain) values.domain = domain;
  else problems.push({ field: 'domain', message: phrase('应是域名或 IP 地址，如 qiping.example') });

  if (values.enterpriseUrl && !isWebAddress(String(values.enterpriseUrl)))
    problems.push({ field: 'enterpriseUrl', message: notAWebAddress() });
  const [line] = linksIn(String(values.footerLinks ?? '')).find(([, address]) => !address) ?? [];
  if (line) problems.push({ field: 'footerLinks', message: phrase('“{line}”应写作：名称 地址', { line }) });
  if (!values.wechatAppId !== !values.wechatSecret)
    problems.push({
      field: values.wechatAppId ? 'wechatSecret' : 'wechatAppId',
      message: phrase('AppID 和 AppSecret 要一起填写'),
    });
});

function hostConfig(call: Call): Values {
  const {
    code = null,
    title,
    applicationName = title,
    temstyle = null,
    enterpriseUrl = null,
    amapKey = null,
  } = presentationOf(call);
  return {
    code,
    title: call.t(title),
    applicationName: call.t(applicationName),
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
    handle: (call) => pick(hostConfig(call), 'applicationName'),
  },
];
