/** What the specification adds to a host's settings. */
import { pick } from 'lodash-es';
import {
  brandingOf,
  type Catalog,
  type EntityHooks,
  isHttpUrl,
  notAnHttpUrl,
  type RequestContext,
  type Route,
  type Values,
} from 'qiping/plugin';

export const hostHooks: EntityHooks<{ enterpriseUrl: string | null }> = {
  beforeSave({ row, reject }) {
    if (row.enterpriseUrl && !isHttpUrl(row.enterpriseUrl)) reject('enterpriseUrl', notAnHttpUrl().text);
  },
};

/** With two of the keys that schemas/china/module.json adds. */
type Branding = Catalog['region'] & { temstyle?: string; amapKey?: string };

function hostConfig(context: RequestContext): Values {
  const {
    code = null,
    title,
    applicationName = title,
    temstyle = null,
    enterpriseUrl = null,
    amapKey = null,
  } = brandingOf(context) as Branding;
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
