import { map, minBy } from 'lodash-es';
import { expect, test } from 'vitest';
import { followTutorial } from '../support/tutorial.ts';

const passedPages = (printed) => printed.match(/^\w+\/\w+(?= +\d+ passed, 0 failed)/gm).sort();

test("every step of the framework's tutorial does what it says", async () => {
  const opened = [];
  const printed = await followTutorial('docs/framework/tutorial.md', {
    logins: ['admin', 'clerk', 'clerk2'],
    onOpen: {
      async 'Lending/Books'(call, { list }) {
        opened.push('books');
        expect(map(list, 'branchName')).toEqual(['North', 'North', 'North']);
        const { list: others } = await call('clerk2', '/api/data/Lending/Books');
        expect(map(others, 'branchName')).toEqual(['South', 'South', 'South']);
        expect((await call('admin', '/api/data/Lending/Books')).totalCount).toBe(6);
      },
      async 'Lending/Loans'(call, { totalCount }) {
        opened.push('loans');
        const [book] = (await call('clerk', '/api/data/Lending/Books')).list;
        expect(book).toHaveProperty('shelf');
        const lend = (borrower) =>
          call('clerk', '/api/actions/Lending/Loans/add', { borrower, bookId: book.id });
        await lend('Ada');
        expect((await lend('Ben')).problems).toEqual([
          { field: 'bookId', Message: 'This book is already lent' },
        ]);
        expect((await call('clerk', '/api/data/Lending/Loans')).totalCount).toBe(totalCount + 1);
      },
    },
    onSave: (call) =>
      expect.poll(() => call('clerk', '/api/pages/Lending/Books')).toMatchObject({ title: 'Catalogue' }),
  });
  expect(opened).toEqual(['books', 'loans']);
  expect(passedPages(printed)).toEqual(['Lending/Books', 'Lending/Loans']);
  expect(printed).toMatch(/login: +admin\n +password: \S+/);
});

test("every step of the platform's tutorial does what it says", async () => {
  const seen = {};
  const smallest = ({ list }) => minBy(list, 'volume').volume;
  const printed = await followTutorial('docs/platform/tutorial.md', {
    logins: ['district', 'station'],
    onOpen: {
      'GasCylinder/Large': (_, reply) => (seen.cylinders = reply),
      'Boiler/BoilerList': (_, reply) => (seen.boilers = reply),
    },
    onSave: (call) =>
      expect
        .poll(async () => smallest(await call('district', '/api/data/GasCylinder/Large?CountPerPage=500')))
        .toBeGreaterThanOrEqual(100),
  });
  expect(smallest(seen.cylinders)).toBeLessThan(100);
  expect(seen.boilers.totalCount).toBe(3);
  expect(printed.match(/^\S+(?= +\d+ passed, 0 failed, 0 skipped)/gm).sort()).toEqual([
    'Boiler/BoilerList',
    'Boiler/ByFuel',
    'GasCylinder/Large',
  ]);
});
