import { Menu } from 'antd';
import type { ReactNode } from 'react';
import { Link, Navigate, useParams } from 'react-router-dom';
import type { MenuNode } from '../../schema/view/views.ts';
import { pagesUnder, useWorld } from '../app/world.ts';
import { SchemaPage } from './SchemaPage.tsx';
import { TopBar } from './TopBar.tsx';
import { UserBox } from './UserBox.tsx';
import './shell.css';

function linkTo({ name, title }: MenuNode, target = name): { key: string; label: ReactNode } {
  return { key: name, label: <Link to={`/${target}`}>{title}</Link> };
}

/** Groups along the top, the open group's sections and pages down the side. */
export default function Shell(): ReactNode {
  const { session, homePath } = useWorld();
  const { group = '', page } = useParams();
  const groups = session?.menu ?? [];
  const sections = groups.find(({ name }) => name === group)?.children ?? [];
  if (!page) {
    const [first] = pagesUnder(sections);
    return <Navigate replace to={first ? `/${first.name}` : homePath} />;
  }
  const id = `${group}/${page}`;
  return (
    <>
      <TopBar end={<UserBox />}>
        <Menu
          mode="horizontal"
          theme="dark"
          selectedKeys={[group]}
          items={groups.map((each) => linkTo(each, pagesUnder([each])[0]?.name))}
        />
      </TopBar>
      <div className="shell">
        <nav>
          <Menu
            key={group}
            mode="inline"
            inlineIndent={16}
            selectedKeys={[id]}
            defaultOpenKeys={sections.map(({ name }) => name)}
            items={sections.map(({ name, title, children }) => ({
              key: name,
              label: title,
              children: children.map((each) => linkTo(each)),
            }))}
          />
        </nav>
        <main>
          <SchemaPage key={id} id={id} />
        </main>
      </div>
    </>
  );
}
