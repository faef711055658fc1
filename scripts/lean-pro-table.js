/**
 * ProTable imports its search form, its cell editors, its card and its column chooser even where they are switched off,
 * as they are in engine/web/list/ListTable.tsx. They are most of its code, so the build leaves them out.
 */

/** @type {Record<string, string[] | undefined>} By module of ProTable, the imports that are replaced. */
const UNUSED = {
  'Table.js': ['@ant-design/pro-card', '@ant-design/pro-form', './components/Form'],
  'components/ToolBar/index.js': ['../ColumnSetting'],
  'utils/columnRender.js': ['./cellRenderToFromItem'],
  'utils/genProColumnToColumn.js': ['@ant-design/pro-field'],
};

const LEFT_OUT = '\0left-out-of-pro-table';

const STAND_IN = `
export default function leftOut() {
  throw new Error('This part of ProTable is not built. Take it off the list in scripts/lean-pro-table.js.');
}
export const GridContext = { Provider: leftOut };
export const proFieldParsingValueEnumToArray = leftOut;`;

/** @type {import('vite').Plugin} */
export const leanProTable = {
  name: 'lean-pro-table',
  enforce: 'pre',
  resolveId: {
    filter: { id: /pro-(card|form|field)$|\/(Form|ColumnSetting|cellRenderToFromItem)$/ },
    handler: (source, importer) =>
      UNUSED[importer?.split('/pro-table/es/')[1] ?? '']?.includes(source) ? LEFT_OUT : null,
  },
  load: { filter: { id: /left-out-of-pro-table$/ }, handler: () => STAND_IN },
};
