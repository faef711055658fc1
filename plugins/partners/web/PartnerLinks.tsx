import { ExportOutlined } from '@ant-design/icons';
import { App, Button } from 'antd';
import { type ReactNode, useCallback, useContext, useEffect } from 'react';
import { t, useGet } from 'qiping/web';
import { SetTileLinks } from '../../portal/web/index.ts';
import type { Redirect } from '../protocol.ts';
import { REDIRECTS_URL, openPartner } from './redirects.ts';

/** The main page's quick links to partners. It also points tiles at the partners that replace them. */
export default function PartnerLinks(): ReactNode {
  const { message } = App.useApp();
  const setTileLinks = useContext(SetTileLinks);
  const redirects = useGet<Redirect[]>(REDIRECTS_URL).data;
  const open = useCallback(
    (redirect: Redirect) => void openPartner(redirect).catch((error: Error) => message.error(error.message)),
    [message],
  );
  useEffect(() => {
    const links = (redirects ?? []).flatMap((each) =>
      each.tile ? [[each.tile, () => open(each)] as const] : [],
    );
    // If two partners name the same tile, the first one wins.
    setTileLinks(Object.fromEntries(links.reverse()));
  }, [redirects, open, setTileLinks]);
  return (
    <nav aria-label={t('快捷入口')}>
      {redirects
        ?.filter(({ isQuickLink }) => isQuickLink)
        .map((redirect) => (
          <Button key={redirect.id} icon={<ExportOutlined aria-hidden />} onClick={() => open(redirect)}>
            {redirect.title}
          </Button>
        ))}
    </nav>
  );
}
