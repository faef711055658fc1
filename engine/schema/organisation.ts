/** A kind of organisation that a file under organisations/ declares. It is also a kind of caller. */
export interface Organisation {
  /** The kind of caller that its users are. */
  kind: string;
  entity: string;
  table: string;
  /** The account's ref to the organisation. */
  field: string;
  /** The entity's field that holds the organisation's name. */
  label: string;
  /** In a tree: the entity's ref to the organisation above. */
  parent?: string;
  /** Each organisation lies in a region, whose schemas and settings its users get. */
  hasRegion: boolean;
  /** Its users see rows by their region's code, and not by a ref to the organisation. */
  byRegion: boolean;
}
