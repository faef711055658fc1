import { expect, test } from 'vitest';
import { dayOf, shiftDay } from '../../../engine/schema/calendar.ts';
import { column, row, sees, useBrowser } from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { at, filled, useScales } from '../../support/filling-records.ts';

const city = useCity();
const browser = useBrowser(city);
const scales = useScales(city);

/** The share of a chart's pixels that are drawn on, in the fullest of its layers. */
function inkOf(page) {
  return page.locator('.chart canvas').evaluateAll((layers) => {
    const shares = layers.map((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((value, index) => index % 4 === 3 && value > 0).length / (data.length / 4);
    });
    return Math.max(0, ...shares);
  });
}

test.each(['MediumSummary', 'CrossRegionFlow', 'StationRanking'])(
  '%s draws its chart, and leaves room for its rows',
  async (name) => {
    const page = await browser.open('city', `/DataAnalysis/${name}`);
    await expect.poll(() => inkOf(page)).toBeGreaterThan(0.04);
    expect((await page.locator('.chart .canvas').boundingBox()).height).toBeLessThanOrEqual(260);
  },
);

test("last year's count in this month's row opens last year's fillings", async () => {
  const today = dayOf(new Date());
  const day = shiftDay(today, { years: -1 });
  const barcode = await scales.register();
  await scales.fillings(filled(barcode, at(`${day}T23:59:59`)));
  const page = await browser.open('station', '/DataAnalysis/FillingTrend');
  await expect.poll(async () => (await column(page, '月份'))[0]).toBe(today.slice(0, 7));
  const link = row(page, today.slice(0, 7)).locator('a[href*="DrillColumn=totalBefore"]');
  const count = await link.textContent();
  await link.click();
  await sees(page, `共 ${count} 条`);
  await sees(row(page, barcode), `${day} 23:59:59`);
});
