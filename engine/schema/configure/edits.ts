/** The changes that administrators make in the browser. Each edit applies to its region and the regions below it. */
import type { MenuEdit } from '../menu-tree.ts';

interface Regional {
  divisionCode: string;
}

export interface PageSwitch extends Regional {
  page: string;
  enabled: boolean;
  /** The region of the user who set the switch. It is empty for the system manager. */
  decidedBy: string;
}

/** A null value keeps the inherited setting. */
export interface ColumnEdit extends Regional {
  page: string;
  columnCode: string;
  columnName: string | null;
  isDisplay: boolean | null;
  displayOrder: number;
  sortable: boolean | null;
}

export interface ParameterEdit extends Regional {
  name: string;
  value: string;
}

/** A role that an administrator added, or the changes to a role that a file declares. */
export interface RoleEdit {
  name: string;
  /** The region that added the role. It can be used only there, or everywhere if this is null. */
  divisionCode: string | null;
  /** Null for a role that a file declares. */
  kind: string | null;
  title: string | null;
  landing: string | null;
  isValid: boolean;
  /** Maps a page's id to the grants that replace the file's, or to null for no access. Other pages follow the file. */
  pages: Record<string, string[] | null>;
  /** The keys of `pages` that were designer pages when granted. A file that later takes such an id gets no grant. */
  designedPages: string[];
}

/** A host has a region only in a project that has regions. */
export interface Host extends Partial<Regional> {
  domain: string;
  isValid: boolean;
  title: string | null;
  applicationName: string | null;
  enterpriseUrl: string | null;
  footerLinks: string | null;
  recordNumbers: string | null;
}

export interface Edits {
  switches: PageSwitch[];
  columns: ColumnEdit[];
  menu: MenuEdit[];
  parameters: ParameterEdit[];
  roles: RoleEdit[];
  hosts: Host[];
}
