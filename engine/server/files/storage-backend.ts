import type { Readable } from 'node:stream';
import { SetupError } from '../errors.ts';

export interface FileContent {
  size: number;
  stream: Readable;
}

/** A folder or a bucket. A write is atomic, and is durable once it has resolved. */
export interface StorageBackend {
  /** The folder or URL, for messages to the operator. It contains no secret. */
  location: string;
  write(key: string, content: FileContent): Promise<void>;
  read(key: string): Promise<FileContent | undefined>;
  has(key: string): Promise<boolean>;
  remove(key: string): Promise<void>;
  /** Lists every name, including files that we did not store. */
  names(): AsyncIterable<string>;
}

/** This is not a RequestError, because neither the request nor any row is at fault. */
export class StorageUnavailableError extends SetupError {}
