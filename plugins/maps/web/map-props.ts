/** The props that every map renderer takes. */
import type { Position } from '../protocol.ts';
import type { MapData } from './map-data.ts';

export interface RegionStyle {
  color: string;
  /** A value to show with it, as text. */
  note?: string;
}

export interface Pin extends RegionStyle {
  id: number;
  name: string;
  position: Position;
}

export interface MapProps {
  mapData: MapData;
  theme: 'dark' | 'light';
  /** By division code. A division without one is grey, and cannot be selected. */
  regionStyles: Partial<Record<string, RegionStyle>>;
  selected?: string;
  onSelect?: (code: string) => void;
  pins?: Pin[];
  selectedPin?: number;
  onSelectPin?: (id: number) => void;
}
