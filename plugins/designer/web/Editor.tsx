import { Badge, Empty, Tabs } from 'antd';
import { difference } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import { type Design, t } from 'qiping/web';
import { Entries, type PartProps } from './Entries.tsx';
import { Faults, faultsUnder } from './Faults.tsx';
import { JsonEditor } from './JsonEditor.tsx';
import { MetaForm } from './MetaForm.tsx';
import { changedPage } from './page-edits.ts';
import { actionsPart, columnsPart, filtersPart, measuresPart, pageChoices, type PartOf } from './parts.ts';
import type { Draft } from './useDraft.ts';

interface EntriesTab {
  key: string;
  title: string;
  /** The only kind of page that has it. */
  kind?: string;
  pointers: string[];
  parts: PartOf[];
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

function PageForm({ faults, ...props }: PartProps & Pick<Draft, 'faults'>): ReactNode {
  const { design, draft, page } = props;
  return (
    <MetaForm
      design={design}
      name="page"
      value={page}
      pointer=""
      faults={faults}
      choices={pageChoices(props)}
      onChange={(path, value) => draft.setPage(changedPage(page, path, value, design.fields))}
    />
  );
}

/** The forms and the JSON, which are two ways to edit the same text. */
export function Editor({ design, draft }: { design: Design; draft: Draft }): ReactNode {
  const [open, setOpen] = useState(design.current ? 'columns' : 'page');
  const { page, faults } = draft;
  const tabs = TABS.filter(({ kind }) => !kind || kind === design.draft.kind).map((tab) => ({
    ...tab,
    faults: faultsUnder(faults, ...tab.pointers),
  }));
  const general = difference(faults, ...tabs.map((tab) => tab.faults));
  const items = [
    { key: 'page', title: '页面', faults: general },
    ...tabs,
    { key: 'json', title: 'JSON', faults: [] },
  ];
  const body = (): ReactNode => {
    if (open === 'json') return <JsonEditor {...draft} />;
    if (!page) return <Empty image={Empty.PRESENTED_IMAGE_SIMPLE} description={t('请先改正 JSON 的语法')} />;
    const props = { design, draft, page };
    const parts = tabs.find(({ key }) => key === open)?.parts.map((partOf) => partOf(props));
    return (
      parts?.map((part) => <Entries key={part.path} {...props} part={part} />) ?? (
        <PageForm {...props} faults={general} />
      )
    );
  };
  return (
    <section className={`panel design-editor of-${open}`}>
      <Tabs
        size="small"
        activeKey={open}
        items={items.map(({ key, title, faults: own }) => ({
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
          <Faults faults={faults} />
        </footer>
      )}
    </section>
  );
}
