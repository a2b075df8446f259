import { get, path, post } from '../api.js';
import { fill, h, table } from '../dom.js';
import { t } from '../i18n.js';
import { badge, button, empty, heading, itemTable, link } from '../parts.js';

export async function sourcesPage() {
  const { sources } = await get('sources');
  const add = () => link('#/new/source', t('New data source'), 'primary');
  const result = h('div.stack');

  async function test(name) {
    const { items } = await post(path`sources/${name}/test`);
    fill(result, h('h2', {}, t('Connection test of {name}', { name })), itemTable(items));
  }

  return [
    heading(t('Data sources'), t('Addresses and logins, under names that jobs use.'), sources.length > 0 && add()),
    sources.length === 0
      ? empty(t('No data sources yet'), t('Add the system to copy from, and the one to copy into. Passwords are stored encrypted.'), add())
      : table([
        [t('Name'), ({ name }) => h('a', { href: path`#/sources/${name}` }, name)],
        [t('Connector'), ({ entry }) => badge('', entry.type)],
        [t('Address'), ({ entry }) => h('code', {}, entry.url ?? entry.jdbcUrl ?? '')],
        ['', ({ name }) => h('div.row.end', {}, button(t('Test connection'), () => test(name), { kind: 'small', place: result }))],
      ], sources),
    result,
  ];
}
