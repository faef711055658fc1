import { Badge, Empty, Tabs } from 'antd';
import { difference } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import { type Design, t } from 'qiping/web';
import { EntryList, type PartProps } from './EntryList.tsx';
import { Problems, problemsUnder } from './Problems.tsx';
import { JsonEditor } from './JsonEditor.tsx';
import { MetaForm } from './MetaForm.tsx';
import { changedPage } from './page-edits.ts';
import {
  actionsPart,
  columnsPart,
  filtersPart,
  measuresPart,
  pageChoices,
  type PartFactory,
} from './parts.ts';
import type { Draft } from './useDraft.ts';

interface EntriesTab {
  key: string;
  title: string;
  /** If set, only pages of this kind have the tab. */
  kind?: string;
  pointers: string[];
  parts: PartFactory[];
}

const TABS: EntriesTab[] = [
  { key: 'columns', title: '列', pointers: ['/columns'], parts: [columnsPart] },
  { key: 'filters', title: '查询条件', pointers: ['/filters'], parts: [filtersPart] },
  { key: 'measures', title: '统计项', kind: 'report', pointers: ['/source/measures'], parts: [measuresPart] },
  {
    key: 'actions',
    title: '操作',
    kind: 'list',
    pointers: ['/actions', '/rowActions'],
    parts: [(props) => actionsPart(props, 'actions'), (props) => actionsPart(props, 'rowActions')],
  },
];

function PageForm({ problems, ...props }: PartProps & Pick<Draft, 'problems'>): ReactNode {
  const { design, draft, page } = props;
  return (
    <MetaForm
      design={design}
      name="page"
      value={page}
      pointer=""
      problems={problems}
      choices={pageChoices(props)}
      onChange={(path, value) => draft.setPage(changedPage(page, path, value, design.fields))}
    />
  );
}

/** The forms and the JSON, which are two ways to edit the same text. */
export function Editor({ design, draft }: { design: Design; draft: Draft }): ReactNode {
  const [open, setOpen] = useState(design.current ? 'columns' : 'page');
  const { page, problems } = draft;
  const tabs = TABS.filter(({ kind }) => !kind || kind === design.draft.kind).map((tab) => ({
    ...tab,
    problems: problemsUnder(problems, ...tab.pointers),
  }));
  const general = difference(problems, ...tabs.map((tab) => tab.problems));
  const items = [
    { key: 'page', title: '页面', problems: general },
    ...tabs,
    { key: 'json', title: 'JSON', problems: [] },
  ];
  const body = (): ReactNode => {
    if (open === 'json') return <JsonEditor {...draft} />;
    if (!page) return <Empty image={Empty.PRESENTED_IMAGE_SIMPLE} description={t('请先改正 JSON 的语法')} />;
    const props = { design, draft, page };
    const parts = tabs.find(({ key }) => key === open)?.parts.map((createPart) => createPart(props));
    return (
      parts?.map((part) => <EntryList key={part.path} {...props} part={part} />) ?? (
        <PageForm {...props} problems={general} />
      )
    );
  };
  return (
    <section className={`panel design-editor of-${open}`}>
      <Tabs
        size="small"
        activeKey={open}
        items={items.map(({ key, title, problems: own }) => ({
          key,
          label: (
            <Badge dot={own.length > 0} offset={[4, 0]}>
              {t(title)}
            </Badge>
          ),
        }))}
        onChange={setOpen}
      />
      <div className="body">{body()}</div>
      {open === 'json' && (
        <footer>
          <Problems problems={problems} />
        </footer>
      )}
    </section>
  );
}
