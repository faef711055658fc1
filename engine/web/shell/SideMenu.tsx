import { find, xor } from 'lodash-es';
import { type KeyboardEvent, memo, type ReactNode, useEffect, useState } from 'react';
import type { MenuNode, WaitingCount } from '../../schema/view/views.ts';
import { PageLink } from './PageLink.tsx';

const STEPS: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

function moveFocus(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('a, button')];
  stops.at((stops.indexOf(event.target as HTMLElement) + step) % stops.length)?.focus();
}

interface Props {
  sections: MenuNode[];
  id: string;
  waiting: WaitingCount[];
}

/**
 * Uses plain elements, because antd's Menu would render a hidden tooltip for each of dozens of entries whenever a page
 * opens.
 */
export const SideMenu = memo(function SideMenu({ sections, id, waiting }: Props): ReactNode {
  const [closed, setClosed] = useState<string[]>([]);
  // A long menu may have the open page below the fold.
  useEffect(() => {
    document.querySelector('.shell > nav [aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [id]);

  const entry = ({ name, title }: MenuNode): ReactNode => (
    <li key={name} role="menuitem">
      <PageLink
        page={name}
        title={title}
        aria-current={name === id ? 'page' : undefined}
        data-count={find(waiting, { id: name })?.count}
      >
        {title}
      </PageLink>
    </li>
  );
  const section = ({ name, title, children }: MenuNode): ReactNode => (
    <li key={name} role="none">
      <button
        type="button"
        role="menuitem"
        aria-expanded={!closed.includes(name)}
        onClick={() => setClosed(xor(closed, [name]))}
      >
        {title}
      </button>
      {!closed.includes(name) && <ul role="menu">{children.map(entry)}</ul>}
    </li>
  );
  return (
    <nav>
      <ul role="menu" onKeyDown={moveFocus}>
        {/* A section's heading only serves to tell it from the others. */}
        {sections.length === 1 ? sections[0]?.children.map(entry) : sections.map(section)}
      </ul>
    </nav>
  );
});
