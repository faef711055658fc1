import type { EntityRow, Rows } from 'qiping/plugin';
import type { Position } from '../maps/index.ts';
import type { RiskRating } from './formula.ts';

export const RISK_SCREEN = 'riskMap';
export const RISK_PAGE = 'Regulatory/RiskMap';
/** The report that supplies the counts, and drills down to the rows behind each. */
export const FACTORS = 'Regulatory/RiskFactors';
/** A blank page whose content security policy lets AMap run. */
export const BASE_MAP_FRAME = '/api/risk/base-map';

export interface NamedRating extends RiskRating {
  name: string;
  /** With these filters, the summary of the factors report equals these counts. */
  filters: { DivisionCode?: string; StationId?: number };
}

export interface RatedStation extends NamedRating {
  id: number;
  divisionCode: string;
  divisionName: string;
  position?: Position;
}

export interface Survey {
  areaCode: string;
  /** Absent for a caller who sees only a part of the area. */
  whole?: NamedRating;
  regions: (NamedRating & { code: string })[];
  stations: RatedStation[];
  /** The security code for AMap's script. It is not sent with the key, because the site's configuration is public. */
  securityJsCode?: string;
}

/** The map's data is sent with the rows, so that the two are consistent. */
export interface RiskReply extends Rows<EntityRow> {
  survey: Survey;
}

/** The module china adds these to a region and to a host. A host's security code is encrypted. */
export interface AmapKeys {
  amapKey?: string;
  amapSecurityJsCode?: string;
}
