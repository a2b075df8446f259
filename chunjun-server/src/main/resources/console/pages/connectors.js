import { get, path, post } from '../api.js';
import { h, refresh, table } from '../dom.js';
import { count, t } from '../i18n.js';
import { badge, button, empty, heading, notice, toast } from '../parts.js';
import { poll } from '../polling.js';

export async function connectorsPage() {
  const { repository } = await get('server');
  const index = repository ? await get('repository').catch(error => error) : null;
  const place = h('div.stack');

  async function install(name) {
    const jar = await post(path`connectors/${name}/install`);
    await update();
    toast('good', t('Installed {name}.', { name: jar.names.join(', ') }));
  }

  function offers(jars) {
    if (!repository) return h('p.faint', {}, t('Start the server with --repository to install further connectors from here.'));
    if (index instanceof Error) return notice('bad', t('The plugin repository cannot be read'), index.message);
    const missing = index.jars.filter(jar => !jars.includes(jar.file) && jar.names.length > 0);
    return missing.length === 0 ? h('p.faint', {}, t('All that the plugin repository has is installed.')) : table([
      [t('Name'), jar => h('strong', {}, jar.names.join(', '))],
      [t('Description'), jar => jar.summary],
      [t('Size'), jar => `${count(Math.max(1, jar.size / 1e6))} MB`, 'number'],
      ['', ({ names: [name] }) => h('div.row.end', {},
        button(t('Install'), () => install(name), { kind: 'small', key: name, name: t('Install {name}', { name }) }))],
    ], missing);
  }

  async function update() {
    const { connectors, problems, jars } = await get('connectors');
    if (place.querySelector('[aria-busy]') && place.dataset.jars === jars.join()) return;
    place.dataset.jars = jars.join();
    refresh(place,
      problems.map(problem => notice('bad', t('A jar does not load'), problem)),
      connectors.length === 0 ? empty(t('No connectors are installed'), '') : table([
        [t('Name'), each => h('strong', {}, each.name), 'unbroken'],
        [t('Description'), each => each.summary],
        [t('Use'), each => h('div.row', {},
          badge('', t('Source')), each.writes && badge('', t('Target')), each.database && badge('good', t('Database')))],
      ], connectors),
      h('section', {}, h('h2', {}, t('Plugin repository')), offers(jars)));
  }

  return [heading(t('Connectors'), t('A jar that is put into the folder of connectors appears here without a restart.')), await poll(update), place];
}
