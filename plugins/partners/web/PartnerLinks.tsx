import { ExportOutlined } from '@ant-design/icons';
import { App, Button } from 'antd';
import { type ReactNode, useCallback, useContext, useEffect } from 'react';
import { t, useGet } from 'qiping/web';
import { SetTileLinks } from '../../portal/web/index.ts';
import type { Redirect } from '../protocol.ts';
import { REDIRECTS, visit } from './redirects.ts';

/** The main page's quick links to partners. It also gives partners the tiles that they take over. */
export default function PartnerLinks(): ReactNode {
  const { message } = App.useApp();
  const setTileLinks = useContext(SetTileLinks);
  const redirects = useGet<Redirect[]>(REDIRECTS).data;
  const open = useCallback(
    (redirect: Redirect) => void visit(redirect).catch((error: Error) => message.error(error.message)),
    [message],
  );
  useEffect(() => {
    const links = (redirects ?? []).flatMap((each) =>
      each.tile ? [[each.tile, () => open(each)] as const] : [],
    );
    // Where two partners name one tile, the first has it.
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
