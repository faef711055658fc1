import type { Readable } from 'node:stream';
import { SetupError } from '../refusal.ts';

export interface Content {
  size: number;
  stream: Readable;
}

/** A folder or a bucket. A write is atomic, and is durable once it has resolved. */
export interface Shelf {
  /** The folder or URL, for messages to the operator. It contains no secret. */
  place: string;
  write(key: string, content: Content): Promise<void>;
  read(key: string): Promise<Content | undefined>;
  has(key: string): Promise<boolean>;
  remove(key: string): Promise<void>;
  /** Lists every name, including files that we did not store. */
  names(): AsyncIterable<string>;
}

/** This is not a RequestError, because neither the request nor any row is at fault. */
export class StorageDown extends SetupError {}
