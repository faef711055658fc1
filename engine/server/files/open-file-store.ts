import { bucketSettings } from './bucket-settings.ts';
import { openBucketBackend } from './bucket-backend.ts';
import { openFolderBackend } from './folder-backend.ts';
import { FileStore } from '../file-store.ts';

/** Uses the S3 bucket that the environment names, or the folder if there is none. */
export async function openFileStore(folder: string, env = process.env): Promise<FileStore> {
  const bucket = bucketSettings(env);
  return new FileStore(await (bucket ? openBucketBackend(bucket) : openFolderBackend(folder)));
}
