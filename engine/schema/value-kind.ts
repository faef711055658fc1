import type { ColorSpec, FieldTypeSpec } from './spec.generated.ts';

export interface Option {
  value: string | number;
  title: string;
  color?: ColorSpec;
  aliases?: string[];
  offered?: boolean;
}

/** The settings needed to parse, validate and display a value. Fields, columns and filters all have them. */
export interface ValueKind {
  type: FieldTypeSpec;
  options?: Option[];
  unit?: string;
  scale?: number;
  /** For a decimal: the digits before the point, if they are not the usual nine. */
  digits?: number;
  min?: number;
  max?: number;
  maxLength?: number;
  /** For a scanned code: the patterns of the label URLs from which the code is extracted. */
  labelPatterns?: string[];
  format?: 'month' | 'day';
  blankZero?: boolean;
  /** How money or a report's number is displayed: with all the decimals of its scale, or as a percentage. */
  figure?: 'fixed' | 'percent';
}
