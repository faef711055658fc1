import { App } from 'antd';
import { reject, some, stubTrue } from 'lodash-es';
import { useMemo, useRef, useState } from 'react';
import { arrange, type Arrangement, arrangementOf, diffArrangement } from '../../schema/arrangement.ts';
import { sortedByName } from '../../schema/text-order.ts';
import { withParams } from '../../schema/url.ts';
import type { ColumnView, PageView, SavedView } from '../../schema/view/views.ts';
import { type ApiError, type CallOptions, useApi } from '../api.ts';
import { mayHaveSaved } from '../idempotency-key.ts';
import { t } from '../language.ts';

export interface PersonalViews {
  /** The page with the columns of the open view, or else the user's own. */
  page: PageView;
  saved: SavedView[];
  open?: SavedView;
  /**
   * Changes the columns of the open view, or else the user's own. With no argument, it restores the page's defaults.
   */
  arrange: (columns?: ColumnView[]) => void;
  /** Asks the server, since the view may have been saved in another tab. */
  isNameTaken: (name: string) => Promise<boolean>;
  /** Saves the current columns and this query under a name. */
  save: (name: string, query: string) => Promise<boolean>;
  remove: (name: string) => void;
}

/** The user's columns and named views. A change shows at once, and is stored on the server in the order that it was made. */
export function usePersonalViews(given: PageView, openName: string | undefined): PersonalViews {
  const api = useApi();
  const { message } = App.useApp();
  const [changed, setChanged] = useState<{ own?: Arrangement; saved?: SavedView[] }>({});
  const saveQueue = useRef<Promise<unknown>>(Promise.resolve());
  const defaults = given.personal?.defaults ?? arrangementOf(given.columns);
  const saved = changed.saved ?? given.personal?.saved ?? [];
  const open = saved.find(({ name }) => name === openName);
  const chosen = open?.columns ?? changed.own;
  const page = useMemo(
    () =>
      chosen
        ? { ...given, columns: arrange(arrange(given.columns, given.personal?.defaults ?? {}), chosen) }
        : given,
    [given, chosen],
  );

  const url = `/api/views/${given.id}`;
  const store = (address: string, options: CallOptions): Promise<boolean> => {
    const stored = saveQueue.current
      .then(() => api.call(address, options))
      .then(stubTrue, (error: ApiError) => {
        void message.error(
          mayHaveSaved(error) ? error.message : t('没有保存：{cause}', { cause: error.message }),
        );
        return false;
      });
    saveQueue.current = stored;
    return stored;
  };
  const putView = (view: SavedView): void =>
    setChanged((last) => ({ ...last, saved: sortedByName([...reject(saved, { name: view.name }), view]) }));

  return {
    page,
    saved,
    open,
    arrange(wanted) {
      const view = {
        name: '',
        query: '',
        ...open,
        columns: wanted ? diffArrangement(defaults, arrangementOf(wanted)) : {},
      };
      if (open) putView(view);
      else setChanged({ ...changed, own: view.columns });
      void store(url, { method: 'PUT', data: view });
    },
    async isNameTaken(name) {
      const known = await api.call<PageView>(`/api/pages/${given.id}`).then(
        ({ personal }) => personal?.saved,
        () => saved,
      );
      return some(known, { name });
    },
    async save(name, query) {
      const view = { name, query, columns: diffArrangement(defaults, arrangementOf(page.columns)) };
      const isStored = await store(url, { method: 'PUT', data: view });
      if (isStored) putView(view);
      return isStored;
    },
    remove(name) {
      void store(withParams(url, { Name: name }), { method: 'DELETE' }).then(
        (isGone) => isGone && setChanged((last) => ({ ...last, saved: reject(saved, { name }) })),
      );
    },
  };
}
