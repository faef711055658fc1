import { type Message, msg } from 'qiping/plugin';

/** A URL's host may contain characters that would change a content security policy, such as a star or a semicolon. */
const PLAIN_HOST = /^[a-z\d-]+(\.[a-z\d-]+)*$/;

function validateStreamUrl(url: URL | undefined): Message | undefined {
  if (!url || !['http:', 'https:'].includes(url.protocol))
    return msg('应以 http:// 或 https:// 开头；浏览器不能播放 RTSP 和 RTMP，请先转为 HLS');
  if (url.username || url.password) return msg('不能含有用户名和密码');
  if (!PLAIN_HOST.test(url.hostname)) return msg('主机应是域名或 IPv4 地址');
  return /\.m3u8$/i.test(url.pathname) ? undefined : msg('应是以 .m3u8 结尾的 HLS 播放列表');
}

/** Validates the format of a camera's URL. The server never fetches it; only browsers do. */
export function streamAddress(text: string): { value: string; problem?: Message } {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return { value: url?.href ?? text, problem: validateStreamUrl(url) };
}
