import { message } from 'antd';
import { signedInApi } from '../api.ts';
import { t } from '../language.ts';
import { saveFile } from '../save-file.ts';

/** Downloads an API URL under the file name that the server gives. A plain link would not send the token. */
export async function download(url: string): Promise<void> {
  const closeNotice = message.loading(t('正在下载，请稍候'), 0);
  try {
    const response = await signedInApi.response(url);
    const name = /filename\*=UTF-8''(.+)/.exec(response.headers.get('content-disposition') ?? '')?.[1];
    saveFile(await response.blob(), decodeURIComponent(name ?? ''));
  } catch (error) {
    void message.error((error as Error).message);
  } finally {
    closeNotice();
  }
}
