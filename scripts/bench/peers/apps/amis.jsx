// @ts-nocheck: it is built in the scratch folder, where its imports are.
import { render } from 'amis';
import 'amis/lib/themes/cxd.css';
import { createRoot } from 'react-dom/client';
import { lists, menu } from './site.json';

async function fetcher({ url }) {
  const headers = { authorization: `Bearer ${localStorage.getItem('token')}` };
  const { list, totalCount } = await (await fetch(url, { headers })).json();
  return { status: 200, data: { status: 0, data: { items: list, total: totalCount } } };
}

const [{ title, url, columns, filters, actions, pageSize, pageSizes }] = lists;

const page = {
  type: 'page',
  title,
  aside: { type: 'nav', stacked: true, links: menu.map(({ name, title }) => ({ label: title, to: name })) },
  body: {
    type: 'crud',
    api: url,
    syncLocation: false,
    pageField: 'PageIndex',
    perPageField: 'CountPerPage',
    perPage: pageSize,
    perPageAvailable: pageSizes,
    footerToolbar: ['statistics', 'switch-per-page', 'pagination'],
    bulkActions: [{ type: 'button', label: actions[0] }],
    filter: {
      body: filters.map(({ name, title, choices }) => ({
        type: choices ? 'select' : 'input-text',
        name,
        label: title,
        options: choices?.map(({ id, name }) => ({ value: id, label: name })),
      })),
    },
    columns: [
      ...columns.map(({ name, title, labels, sortable }) => ({
        name,
        label: title,
        sortable,
        placeholder: '',
        className: 'white-space-nowrap',
        ...(labels && { type: 'mapping', map: labels }),
      })),
      { type: 'operation', buttons: actions.map((label) => ({ type: 'button', level: 'link', label })) },
    ],
  },
};

createRoot(document.getElementById('root')).render(render(page, {}, { fetcher }));
