import { HolderOutlined } from '@ant-design/icons';
import {
  closestCenter,
  DndContext,
  type DragEndEvent,
  KeyboardSensor,
  PointerSensor,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import {
  arrayMove,
  SortableContext,
  sortableKeyboardCoordinates,
  useSortable,
  verticalListSortingStrategy,
} from '@dnd-kit/sortable';
import type { KeyboardEvent, ReactNode } from 'react';
import { t } from './language.ts';
import './sortable.css';

interface SortableItem {
  name: string;
  title: string;
}

function SortableRow({ name, title, children }: SortableItem & { children: ReactNode }): ReactNode {
  const { attributes, listeners, setNodeRef, transform, isDragging } = useSortable({ id: name });
  return (
    <li
      ref={setNodeRef}
      className={isDragging ? 'dragged' : undefined}
      style={{ transform: transform ? `translateY(${transform.y}px)` : undefined }}
    >
      <button
        type="button"
        className="handle"
        aria-label={t('移动{title}', { title })}
        {...attributes}
        {...listeners}
      >
        <HolderOutlined aria-hidden />
      </button>
      {children}
    </li>
  );
}

/** A list that the user reorders by dragging a handle, or with the space bar and the arrow keys. */
export function SortableList<T extends SortableItem>({
  items,
  onChange,
  children,
}: {
  items: T[];
  onChange: (items: T[]) => void;
  children: (item: T) => ReactNode;
}): ReactNode {
  const sensors = useSensors(
    useSensor(PointerSensor),
    useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }),
  );
  const names = items.map(({ name }) => name);
  const onDragEnd = ({ active, over }: DragEndEvent): void => {
    if (over && over.id !== active.id)
      onChange(arrayMove(items, names.indexOf(String(active.id)), names.indexOf(String(over.id))));
  };
  // Escape would close the surrounding dialog. During a drag, only the drag sensor gets it, which listens on the
  // document.
  const cancelDrag = (event: KeyboardEvent<HTMLElement>): void => {
    if (event.key !== 'Escape' || !event.currentTarget.querySelector('.dragged')) return;
    event.stopPropagation();
    document.dispatchEvent(new window.KeyboardEvent('keydown', { code: 'Escape' }));
  };
  const accessibility = {
    screenReaderInstructions: { draggable: t('按空格键拿起，用方向键移动，再按空格键放下') },
  };
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={closestCenter}
      accessibility={accessibility}
      onDragEnd={onDragEnd}
    >
      <SortableContext items={names} strategy={verticalListSortingStrategy}>
        <ul className="sortable" onKeyDown={cancelDrag}>
          {items.map((item) => (
            <SortableRow key={item.name} name={item.name} title={item.title}>
              {children(item)}
            </SortableRow>
          ))}
        </ul>
      </SortableContext>
    </DndContext>
  );
}
