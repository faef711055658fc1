/**
 * `qiping/web`: what a plugin's cells and screens get from the app. The server supplies the module to the browser.
 * Later releases add to this file and change nothing in it.
 */
import type { ReactNode } from 'react';

type Value = string | number | boolean | null | Value[] | { [key: string]: Value };
type Row = Record<string, Value | undefined>;
type Translate = (text: string, values?: Record<string, string | number>) => string;

export interface CellProps<V = Value, R = Row> {
  /** As the page's call gives it, and null if it is empty. */
  value: V | null;
  row: R;
  /** The value as it is drawn without this cell. */
  children: ReactNode;
}

export interface ScreenProps {
  /** `url` answers its rows. */
  page: { id: string; title: string; url: string };
  /** The filters that are in force, such as "Barcode=12&Status=0". */
  query: string;
  /** The page's own list, with its filters, actions and export. */
  children: ReactNode;
}

export interface Answer<T> {
  /** The previous answer stays while the next is loading. */
  data?: T;
  error?: CallError;
  loading: boolean;
  reload: () => void;
}

/** Its message is fit to show to the user. */
export interface CallError extends Error {
  /** 0 if the server could not be reached. */
  status: number;
}

export type Send = <T>(method: 'GET' | 'POST' | 'PUT' | 'DELETE', url: string, body?: object) => Promise<T>;

/** Reads JSON as the user, again whenever the address changes. Without one it reads nothing. */
export function useGet<T>(url: string | undefined): Answer<T>;

/** Calls the server as the user, with JSON both ways. A refusal is a CallError. */
export function useSend(): Send;

export const t: Translate;
