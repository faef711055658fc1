import { createCanvas, loadImage } from '@napi-rs/canvas';
import fc from 'fast-check';
import jsQR from 'jsqr';
import { map, sum } from 'lodash-es';
import { expect, test } from 'vitest';
import { fileNameOf } from '../../../../engine/schema/view/export-sheet.ts';
import { columnPercents, pairEntries } from '../../../../engine/server/documents/layout.ts';
import { MAX_QR_BYTES, pictureSize, qrPicture } from '../../../../engine/server/documents/pictures.ts';

test.each(['https://example.org/单据?a=1', 'x'.repeat(MAX_QR_BYTES)])(
  'a QR code scans as its text',
  async (text) => {
    const image = await loadImage(qrPicture(text));
    const canvas = createCanvas(image.width, image.height).getContext('2d');
    canvas.drawImage(image, 0, 0);
    const { data, width, height } = canvas.getImageData(0, 0, image.width, image.height);
    expect(jsQR(data, width, height).data).toBe(text);
  },
);

test.each(['image/png', 'image/jpeg'])('the size of %s is read, and a damaged file never throws', (type) => {
  const bytes = createCanvas(31, 17).toBuffer(type);
  expect(pictureSize(bytes)).toEqual({ width: 31, height: 17 });
  const damage = fc.property(fc.nat(bytes.length), fc.uint8Array(), (length, rest) => {
    const size = pictureSize(Buffer.concat([bytes.subarray(0, length), rest]));
    return size === undefined || (size.width > 0 && size.height > 0);
  });
  fc.assert(damage, { seed: 1 });
});

test('entries are paired, and a wide one has a row to itself', () => {
  const entries = [...'abcDef'].map((title) => ({ title, text: '', wide: title === 'D' }));
  expect(pairEntries(entries).map((row) => map(row, 'title').join(''))).toEqual(['ab', 'c', 'D', 'ef']);
});

test('a long text takes no width from a number', () => {
  const percentsWith = (length) =>
    columnPercents(['Remark', 'Sum'], [['x'.repeat(length), '123456789012345678.00']]);
  expect(percentsWith(5000)).toEqual(percentsWith(100));
  expect(percentsWith(5000)[1]).toBeGreaterThan(25);
  expect(sum(percentsWith(3))).toBeCloseTo(100);
});

test('any title gives a file name that a header and a file system take', () => {
  const isSafe = fc.property(fc.string({ unit: 'binary', maxLength: 200, size: 'max' }), (title) => {
    const name = fileNameOf(`../${title}\r\n\u202e`, 'docx');
    expect(name).toMatch(/^[^.\\/"\p{Cc}\p{Cf}][^\\/"\p{Cc}\p{Cf}]*\.docx$/u);
    expect(Buffer.byteLength(decodeURIComponent(encodeURIComponent(name)))).toBeLessThan(256);
  });
  fc.assert(isSafe, { seed: 1 });
});
