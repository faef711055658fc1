import type { S3Config } from 's3mini';
import { SetupError } from '../errors.ts';

const REQUIRED_VARIABLES = ['QIPING_S3_URL', 'QIPING_S3_ACCESS_KEY', 'QIPING_S3_SECRET_KEY'];

/** Reads the bucket's settings from the environment, if there are any. No other source of credentials is used. */
export function bucketSettings(env: NodeJS.ProcessEnv): S3Config | undefined {
  const missing = REQUIRED_VARIABLES.filter((name) => !env[name]?.trim());
  if (missing.length === REQUIRED_VARIABLES.length) return undefined;
  if (missing.length > 0)
    throw new SetupError(`To keep files in a bucket, also set ${missing.join(' and ')}.`);
  const [endpoint = '', accessKeyId = '', secretAccessKey = ''] = REQUIRED_VARIABLES.map((name) =>
    env[name]?.trim(),
  );
  // The URL is printed in errors, so it must not contain a password.
  if (!/^https?:\/\/[^/@?#]+(\/[\w.-]+)?\/?$/.test(endpoint) || !URL.canParse(endpoint))
    throw new SetupError(
      'QIPING_S3_URL takes the address of a bucket and no more: https://HOST/BUCKET or https://BUCKET.HOST.',
    );
  return { endpoint, accessKeyId, secretAccessKey, region: env.QIPING_S3_REGION || 'us-east-1' };
}
