/** A region's boundaries and map settings, shared by the server and the browser. */
import { lineageOf } from 'qiping/plugin';

export const BOUNDARIES_SCREEN = 'boundaries';
export const BOUNDARIES_UPLOAD = '/api/maps/boundaries';
export const BOUNDARY_LIMITS = { megabytes: 10, features: 500, points: 200_000 };
/** At this zoom a region exactly fills the map. */
export const INITIAL_ZOOM = 1.3;

/** A district is shown on the map of its city. */
export const mapAreaOf = (code: string): string => lineageOf(code).slice(0, 2).at(-1) ?? code;

export const boundariesUrl = (areaCode: string): string => `/cityres/${areaCode}/${areaCode}.json`;
export const settingUrl = (areaCode: string): string => `/cityres/${areaCode}/setting.json`;

export type Position = [longitude: number, latitude: number];
/** The outer ring, followed by any holes. */
export type Polygon = Position[][];

export interface Shape {
  type: 'Feature';
  properties: { adcode: string; name: string };
  geometry: { type: 'MultiPolygon'; coordinates: Polygon[] };
}

/** GeoJSON with one feature for each division. */
export interface Boundaries {
  type: 'FeatureCollection';
  features: Shape[];
}

export interface Division {
  code: string;
  name: string;
}

export interface Bubble {
  name: string;
  value: Position;
}

export interface MapSetting {
  bubbleData: Bubble[];
  dashboardMapCenter: Position | null;
  mapZoom: number;
  reviewNumber: string | null;
  areaName: string;
  /** The divisions one level below the area. */
  divisions: Division[];
  /** Changes when the boundaries do. Null if there are none. */
  edition: string | null;
}

export interface UploadReply {
  shapeCount: number;
  warnings: string[];
}
