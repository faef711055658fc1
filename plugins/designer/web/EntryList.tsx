import { CloseOutlined, ExclamationCircleFilled } from '@ant-design/icons';
import { Button } from 'antd';
import { map, pick } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import {
  type Choice,
  type Design,
  type FormName,
  type Json,
  type JsonObject,
  SortableList,
  t,
} from 'qiping/web';
import { Problems, problemsUnder } from './Problems.tsx';
import { MetaForm } from './MetaForm.tsx';
import { MEASURES, objectAt, withEntry, withoutEntry, withValue } from './page-edits.ts';
import { SearchSelect } from './SearchSelect.tsx';
import type { Draft } from './useDraft.ts';

/** A part of a page whose entries are keyed by name. */
export interface Part {
  path: string;
  form: FormName;
  titleOf: (name: string, entry: JsonObject) => string | undefined;
  choicesFor: (name: string, entry: JsonObject) => Partial<Record<string, Choice[] | false>>;
  change?: (entry: JsonObject, key: string, value: Json | undefined) => JsonObject;
  adding: { label: string; options: Choice[]; add: (picked: string) => JsonObject };
}

export interface PartProps {
  design: Design;
  draft: Draft;
  page: JsonObject;
}

export function EntryList({ design, draft, page, part }: PartProps & { part: Part }): ReactNode {
  const { path, titleOf, adding, change = withValue } = part;
  const [open, setOpen] = useState<string>();
  const entries = objectAt(page, path);
  const items = Object.keys(entries).map((name) => {
    const entry = objectAt(entries, [name]);
    const pointer = `/${path.replace('.', '/')}/${name}`;
    const title = typeof entry.title === 'string' ? entry.title : (titleOf(name, entry) ?? name);
    return { name, title, entry, pointer, problems: problemsUnder(draft.problems, pointer) };
  });
  const add = (picked: string): void => {
    const next = adding.add(picked);
    draft.setPage(next);
    setOpen(Object.keys(objectAt(next, path)).at(-1));
  };
  const line = ({ name, title, entry, pointer, problems }: (typeof items)[number]): ReactNode => (
    <>
      <button
        type="button"
        className={entry.display === false ? 'entry muted' : 'entry'}
        aria-expanded={open === name}
        onClick={() => setOpen(open === name ? undefined : name)}
      >
        {title} <code>{name}</code> {problems.length > 0 && <ExclamationCircleFilled aria-hidden />}
      </button>
      <Button
        type="text"
        size="small"
        aria-label={t('移除{title}', { title })}
        icon={<CloseOutlined />}
        onClick={() => draft.setPage(withoutEntry(page, path, name))}
      />
      <div className="details">
        {open === name ? (
          <MetaForm
            design={design}
            name={part.form}
            value={entry}
            pointer={pointer}
            problems={problems}
            choices={part.choicesFor(name, entry)}
            onChange={(key, value) => draft.setPage(withEntry(page, path, name, change(entry, key, value)))}
          />
        ) : (
          <Problems problems={problems} />
        )}
      </div>
    </>
  );
  return (
    <div className="design-entries">
      <SearchSelect
        aria-label={adding.label}
        placeholder={`+ ${adding.label}`}
        options={adding.options}
        value={null}
        onChange={add}
      />
      {/* Measures are shown in the order of their columns. */}
      {path === MEASURES ? (
        <ul className="sortable">
          {items.map((item) => (
            <li key={item.name}>{line(item)}</li>
          ))}
        </ul>
      ) : (
        <SortableList
          items={items}
          onChange={(moved) => draft.setPage(withValue(page, path, pick(entries, map(moved, 'name'))))}
        >
          {line}
        </SortableList>
      )}
    </div>
  );
}
