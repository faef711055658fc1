import type { Readable } from 'node:stream';
import { SetupError } from '../refusal.ts';

export interface Content {
  size: number;
  stream: Readable;
}

/** Where stored files lie. One is there whole or not at all, and is safe once `write` has ended. */
export interface Shelf {
  /** For whoever runs the server. It holds no secret. */
  place: string;
  write(key: string, content: Content): Promise<void>;
  read(key: string): Promise<Content | undefined>;
  has(key: string): Promise<boolean>;
  remove(key: string): Promise<void>;
  /** Whatever is there, ours or not. */
  names(): AsyncIterable<string>;
}

/** It is no refusal, since no row is to blame for it. */
export class StorageDown extends SetupError {}
