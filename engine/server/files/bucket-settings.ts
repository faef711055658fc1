import type { S3Config } from 's3mini';
import { SetupError } from '../refusal.ts';

const NEEDED = ['QIPING_S3_URL', 'QIPING_S3_ACCESS_KEY', 'QIPING_S3_SECRET_KEY'];

/** The bucket that the environment names, if it names one. Keys are sought nowhere else. */
export function bucketSettings(env: NodeJS.ProcessEnv): S3Config | undefined {
  const missing = NEEDED.filter((name) => !env[name]?.trim());
  if (missing.length === NEEDED.length) return undefined;
  if (missing.length > 0)
    throw new SetupError(`To keep files in a bucket, also set ${missing.join(' and ')}.`);
  const [endpoint = '', accessKeyId = '', secretAccessKey = ''] = NEEDED.map((name) => env[name]?.trim());
  // The address is printed in errors, so it may hold no password.
  if (!/^https?:\/\/[^/@?#]+(\/[\w.-]+)?\/?$/.test(endpoint) || !URL.canParse(endpoint))
    throw new SetupError(
      'QIPING_S3_URL takes the address of a bucket and no more: https://HOST/BUCKET or https://BUCKET.HOST.',
    );
  return { endpoint, accessKeyId, secretAccessKey, region: env.QIPING_S3_REGION || 'us-east-1' };
}
