import type { ReactNode } from 'react';
import { Navigate, useParams } from 'react-router-dom';
import { listMenuPages, useAppState } from '../app-state.ts';
import { GroupBar } from './GroupBar.tsx';
import { SchemaPage } from './SchemaPage.tsx';
import { SideMenu } from './SideMenu.tsx';
import { useWaitingCounts } from './WaitingMenu.tsx';
import './shell.css';

/** Groups along the top, the open group's sections and pages down the side. */
export default function Shell({ pageId }: { pageId?: string }): ReactNode {
  const { session, homePath } = useAppState();
  const { group: folder = '', page } = useParams();
  const id = pageId ?? (page && `${folder}/${page}`);
  const waiting = useWaitingCounts();
  const groups = session?.menu ?? [];
  // A page may have been moved out of its folder's group.
  const { name: group = '', children: sections = [] } =
    groups.find((each) => listMenuPages([each]).some(({ name }) => name === id)) ??
    groups.find(({ name }) => name === folder) ??
    {};
  if (!id) {
    const [first] = listMenuPages(sections);
    return <Navigate replace to={first ? `/${first.name}` : homePath} />;
  }
  return (
    <>
      <GroupBar group={group} waiting={waiting} />
      <div className="shell">
        <SideMenu key={group} sections={sections} id={id} waiting={waiting} />
        <main>
          <SchemaPage key={id} id={id} />
        </main>
      </div>
    </>
  );
}
