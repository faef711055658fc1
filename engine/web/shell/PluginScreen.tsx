import { Spin } from 'antd';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router-dom';
import type { ScreenProps } from '../web-plugin.ts';
import { withParams } from '../../schema/url.ts';
import type { PageView } from '../../schema/view/views.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { fromSearchParams } from '../list/list-query.ts';
import { ListPage } from '../list/ListPage.tsx';
import { PluginComponent } from '../plugin-loader/PluginComponent.tsx';

/** If the screen fails, the page's plain list still lets the user work. */
export default function PluginScreen({ page }: { page: PageView }): ReactNode {
  const [address] = useSearchParams();
  const name = page.screen ?? '';
  const query = withParams('', fromSearchParams(page, address).filters).slice(1);
  const list = <ListPage page={page} />;
  const given: ScreenProps = { page, query, children: list };
  const failure = new Error(t('插件 {name} 出错了，请联系管理员', { name }));
  return (
    <div data-page={page.id}>
      <PluginComponent
        kind="screens"
        name={name}
        componentProps={given}
        resetKey={query}
        loadingFallback={<Spin className="waiting" delay={200} />}
        errorFallback={
          <>
            <ErrorAlert error={failure} retry={() => location.reload()} />
            {list}
          </>
        }
      />
    </div>
  );
}
