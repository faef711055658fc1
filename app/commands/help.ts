import type { CommandLoader } from './command.ts';

const OPTIONS = `  --data DIR            the embedded database and the uploaded files (default: .data)
  --schemas DIR         your folder of schemas, instead of "schemas" in qiping.json
  --plugin FILE         a plugin's module, besides "plugins" in qiping.json; may be repeated
  --upstream URL        an existing back end, which answers the pages that have no source
                        within --upstream-timeout SECONDS (default: 30)
  DATABASE_URL          use this PostgreSQL database instead of the embedded one
  DATABASE_REPLICA_URL  its streaming replica, from which serve reads reports
  QIPING_SECRET_KEY     encrypt stored secrets under this key (default: secret.key in the data folder)
  QIPING_S3_URL         keep the files in this bucket, with QIPING_S3_ACCESS_KEY and QIPING_S3_SECRET_KEY`;

export async function formatHelp(commands: Map<string, CommandLoader>): Promise<string> {
  const entries = [...commands].map(async ([name, load]) => {
    const { usage, summary } = await load();
    return `${`  ${name} ${usage}`.trimEnd()}\n      ${summary}`;
  });
  return `Usage: qiping COMMAND [--data DIR] [--schemas DIR] [--plugin FILE]...

${(await Promise.all(entries)).join('\n')}

${OPTIONS}`;
}
