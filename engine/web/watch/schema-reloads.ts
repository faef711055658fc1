import { createContext } from 'react';

/** Counts the times that `serve --watch` has reloaded its schemas. Screens use it as a key, so that they remount. */
export const SchemaReloadsContext = createContext(0);
