import { noop } from 'lodash-es';
import { createContext } from 'react';

/** By menu group: what a click on its tile does instead of opening the group. */
export type TileLinks = Record<string, () => void>;

/** A component in the slot `main` calls this to send tiles somewhere else. */
export const SetTileLinks = createContext<(links: TileLinks) => void>(noop);
