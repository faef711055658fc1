import type { Grants } from './model.ts';

/** The built-in kinds of caller. Each file under organisations/ declares one more. */
export const MANAGER = 'manager';
export const PUBLIC = 'public';
/** A user who is no manager and has no organisation. */
export const ORDINARY = 'ordinary';
/** The command line and scheduled jobs. No account is of this kind. */
export const SYSTEM = 'system';

/** In a schema, stands for every kind of caller but the public. */
export const SIGNED_IN = 'signedIn';

/** Who is calling: a user, the public, or the holder of a token that a plugin knows. */
export interface Caller {
  kind: string;
  role: string;
  login: string;
  name: string;
  /** The id of the user's account. A caller without one has no rows assigned to them. */
  accountId?: number;
  /** The organisation that the caller works for. */
  unit?: { id: number; name: string };
  /** What a path in an entity's scope must match. A caller without one matches no path. */
  reach?: { equals: number } | { oneOf: number[] } | { startsWith: string };
  /** Selects the regional layers of the schemas; the installation's region when absent. */
  region?: string;
  /** What has been switched on for the unit. A page may need one. */
  features?: string[];
  /** If present, these are used instead of the role's grants. */
  grants?: Grants;
  /** Set only by `withoutScope`: why this caller's scope does not apply. */
  unscopedReason?: string;
  /** The manager who is impersonating this user. */
  operator?: { login: string; name: string };
  /** The configuration's revision, if authentication has already read it. This saves the request a query. */
  revision?: number;
  /** In how many seconds the session ends if it stays idle. */
  sessionSeconds?: number;
}

export const publicCaller: Caller = { kind: PUBLIC, role: PUBLIC, login: PUBLIC, name: PUBLIC };

/** Whether the caller may use every page and action without a role that grants it. This says nothing of their scope. */
export function needsNoGrants({ kind }: Caller): boolean {
  return kind === MANAGER || kind === SYSTEM;
}

/** Whether a schema's list of kinds and roles includes this caller. */
export function isInAudience(caller: Caller, audience: string[]): boolean {
  const { kind, role } = caller;
  return audience.some((name) => name === kind || name === role || (name === SIGNED_IN && kind !== PUBLIC));
}
