// @ts-nocheck: it is built in the scratch folder, where its imports are.
import {
  Admin,
  Button,
  DataTable,
  Layout,
  List,
  Menu,
  Pagination,
  Resource,
  SelectInput,
  TextInput,
} from 'react-admin';
import { createRoot } from 'react-dom/client';
import { lists, menu } from './site.json';

const dataProvider = {
  async getList(resource, { pagination: { page, perPage }, filter }) {
    const { url } = lists.find(({ name }) => name === resource);
    const query = new URLSearchParams({ ...filter, PageIndex: page, CountPerPage: perPage });
    const headers = { authorization: `Bearer ${localStorage.getItem('token')}` };
    const { list, totalCount } = await (await fetch(`${url}&${query}`, { headers })).json();
    return { data: list, total: totalCount };
  },
};

function screenOf({ title, columns, filters, actions, pageSize, pageSizes }) {
  const inputs = filters.map(({ name, title, choices }) =>
    choices ? (
      <SelectInput key={name} source={name} label={title} choices={choices} alwaysOn />
    ) : (
      <TextInput key={name} source={name} label={title} alwaysOn />
    ),
  );
  return (
    <List
      title={title}
      filters={inputs}
      perPage={pageSize}
      pagination={<Pagination rowsPerPageOptions={pageSizes} />}
    >
      <DataTable sx={{ whiteSpace: 'nowrap' }}>
        {columns.map(({ name, title, labels, sortable }) => (
          <DataTable.Col
            key={name}
            source={name}
            label={title}
            disableSort={!sortable}
            render={labels && ((row) => labels[row[name]])}
          />
        ))}
        <DataTable.Col>
          {actions.map((action) => (
            <Button key={action} label={action} />
          ))}
        </DataTable.Col>
      </DataTable>
    </List>
  );
}

const SideMenu = () => (
  <Menu>
    {menu.map(({ name, title }) => (
      <Menu.Item key={name} to={`/${name}`} primaryText={title} />
    ))}
  </Menu>
);
const Frame = ({ children }) => <Layout menu={SideMenu}>{children}</Layout>;

createRoot(document.getElementById('root')).render(
  <Admin dataProvider={dataProvider} layout={Frame} disableTelemetry>
    {lists.map((list) => (
      <Resource key={list.name} name={list.name} list={screenOf(list)} />
    ))}
  </Admin>,
);
