import { DeleteOutlined } from '@ant-design/icons';
import { App, Button, Input } from 'antd';
import { type ReactNode, useState } from 'react';
import type { SavedView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { useAsyncAction } from '../useAsyncAction.ts';
import { toSearchParams } from './list-query.ts';
import { SearchForm } from './SearchForm.tsx';
import type { ListProps } from './Toolbar.tsx';

export default function ViewChooser({
  page,
  list,
  views,
  onDone,
}: ListProps & { onDone: () => void }): ReactNode {
  const { modal } = App.useApp();
  const [name, setName] = useState(views.open?.name ?? '');
  const open = (view?: Pick<SavedView, 'name' | 'query'>): void => {
    list.dispatch({ type: 'open', view });
    onDone();
  };
  const remove = (view: SavedView): void =>
    void modal.confirm({
      title: t('确认{action}？', { action: t('删除{name}', { name: view.name }) }),
      onOk() {
        views.remove(view.name);
        if (view === views.open) open();
      },
    });
  const confirmName = async (wanted: string): Promise<boolean> =>
    !(await views.isNameTaken(wanted)) ||
    modal.confirm({
      title: t('已有名为“{name}”的视图，是否覆盖？', { name: wanted }),
      okText: t('覆盖'),
      autoFocusButton: 'cancel',
    });
  const [save, isBusy] = useAsyncAction(async () => {
    const view = {
      name: name.trim(),
      query: toSearchParams(page, { ...list.query, view: undefined, pageIndex: 1 }).toString(),
    };
    if (view.name && (await confirmName(view.name)) && (await views.save(view.name, view.query))) open(view);
  });
  return (
    <div className="chooser">
      <div className="lines">
        <Button block type={views.open ? 'text' : 'link'} onClick={() => open()}>
          {t('默认视图')}
        </Button>
        {views.saved.map((view) => (
          <div key={view.name} className="view">
            <Button block type={view === views.open ? 'link' : 'text'} onClick={() => open(view)}>
              {view.name}
            </Button>
            <Button
              type="text"
              icon={<DeleteOutlined aria-hidden />}
              aria-label={t('删除{name}', { name: view.name })}
              onClick={() => remove(view)}
            />
          </div>
        ))}
      </div>
      <p className="muted">{t('把当前的条件、排序和列存为视图')}</p>
      <SearchForm className="view" onSearch={save}>
        <Input
          maxLength={30}
          placeholder={t('视图名称')}
          aria-label={t('视图名称')}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <Button type="primary" htmlType="submit" disabled={!name.trim()} loading={isBusy}>
          {t('保存')}
        </Button>
      </SearchForm>
    </div>
  );
}
