/** Makes the picture of a QR code, and reads the size of a stored one. */
import { crc32, deflateSync } from 'node:zlib';
import { encode } from 'uqr';

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const PIXELS_PER_MODULE = 8;
/** The white margin that a scanner needs, in modules. */
const QUIET_ZONE = 4;

/** A longer text gives a code that is too dense to scan at its printed size. */
export const MAX_QR_BYTES = 500;

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function pngChunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

/** A PNG file with one bit for each pixel, so a module's eight pixels are one byte. */
export function qrPicture(text: string): Buffer {
  const { data, size } = encode(text, { ecc: 'M', border: QUIET_ZONE });
  const side = uint32(size * PIXELS_PER_MODULE);
  const [bitDepth, greyscale, noFilter] = [1, 0, 0];
  const scanlines = data.flatMap((modules) =>
    Array<Buffer>(PIXELS_PER_MODULE).fill(
      Buffer.from([noFilter, ...modules.map((isDark) => (isDark ? 0 : 0xff))]),
    ),
  );
  return Buffer.concat([
    PNG_SIGNATURE,
    pngChunk('IHDR', Buffer.concat([side, side, Buffer.from([bitDepth, greyscale, 0, 0, 0])])),
    pngChunk('IDAT', deflateSync(Buffer.concat(scanlines))),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

export interface Size {
  width: number;
  height: number;
}

/** The markers from C0 to CF start a frame, except these three. */
const OTHER_JPEG_MARKERS = [0xc4, 0xc8, 0xcc];

function jpegSize(bytes: Buffer): Size | undefined {
  for (let at = 2; at + 9 <= bytes.length && bytes[at] === 0xff; at += 2 + bytes.readUInt16BE(at + 2)) {
    const marker = bytes.readUInt8(at + 1);
    if (marker >> 4 === 0xc && !OTHER_JPEG_MARKERS.includes(marker))
      return { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) };
  }
  return undefined;
}

/** The size in pixels of a PNG or JPEG file, or undefined if its header is damaged. */
export function pictureSize(bytes: Buffer): Size | undefined {
  const isPng = bytes.length >= 24 && bytes.subarray(0, PNG_SIGNATURE.length).equals(PNG_SIGNATURE);
  const size = isPng ? { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) } : jpegSize(bytes);
  return size?.width && size.height ? size : undefined;
}
