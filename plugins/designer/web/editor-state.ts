/**
 * What is open in the designer. The preview's list uses the URL, so this is kept in session storage to survive a
 * reload.
 */
import type { Design, PageLocation } from 'qiping/web';

export interface DesignTarget extends PageLocation {
  /** For a new page: what it starts from. */
  entity?: string;
  kind?: 'list' | 'report';
}

export interface EditorState extends DesignTarget {
  /** What has been typed, and the version that it began with. */
  unsaved?: { text: string } & Pick<Design, 'basis' | 'current'>;
}

const KEY = 'designer';

export const storedEditorState = {
  get: (): EditorState | undefined =>
    (JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as EditorState | null) ?? undefined,
  set: (editorState: EditorState | undefined): void =>
    sessionStorage.setItem(KEY, JSON.stringify(editorState ?? null)),
};
