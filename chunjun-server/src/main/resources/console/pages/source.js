import { get, path, post, put, remove } from '../api.js';
import { field, fill, h, select } from '../dom.js';
import { t } from '../i18n.js';
import { optionForm } from '../options.js';
import { button, confirmed, form, heading, itemTable, link, nameInput, notice, submit, toast } from '../parts.js';

/** A database has these beside its options. */
const OWN_KEYS = ['url', 'username', 'password'];

/** The stored name is null for a new one. */
export async function sourcePage(stored) {
  const [{ connectors }, shown] = await Promise.all([get('connectors'), stored && get(path`sources/${stored}`)]);
  const { type: storedType, options: storedOptions, jdbcUrl, ...beside } = shown?.entry ?? {};
  if (jdbcUrl) beside.url = jdbcUrl;
  const name = nameInput(stored ?? '', { readOnly: stored !== null });
  const sorted = connectors.toSorted((one, other) => other.database - one.database);
  const type = select([['', t('Choose…')], ...sorted.map(each => [each.name, each.name])], storedType,
    { name: 'connector', required: true, disabled: stored !== null, onchange: showOptions });
  const place = h('section.card.stack');
  const result = h('div.stack');
  const connector = () => connectors.find(each => each.name === type.value);
  let options;

  function showOptions() {
    options = connector() && optionForm(connector().source, { ...storedOptions, ...beside });
    fill(place, options && [h('div', {}, h('h2', {}, connector().name), h('p.faint', {}, connector().summary)), options.element]);
    fill(result, stored && !options && notice('warn', '', t('Its connector, {name}, is not installed.', { name: storedType })));
  }

  function entry() {
    const isOwn = ([key]) => key in beside || (connector().database && OWN_KEYS.includes(key));
    const all = Object.entries(options.value());
    return { type: type.value, ...Object.fromEntries(all.filter(isOwn)), options: Object.fromEntries(all.filter(each => !isOwn(each))) };
  }

  async function test() {
    if (!whole.reportValidity()) return;
    const { ok, items } = await post(path`sources/${name.value}/test`, { entry: entry() });
    fill(result, ok ? notice('good', t('The connection works')) : notice('bad', t('The connection test has failed')), itemTable(items));
    result.scrollIntoView({ block: 'nearest' });
  }

  async function save() {
    await put(path`sources/${name.value}`, entry(), stored === null);
    toast('good', t('Saved {name}.', { name: name.value }));
    location.hash = '#/sources';
  }

  async function erase() {
    if (!await confirmed(t('Delete {name}?', { name: stored }), t('Its stored passwords are deleted too. No data in that system is touched.'), t('Delete'))) return;
    await remove(path`sources/${stored}`);
    location.hash = '#/sources';
  }

  const whole = form(save, result,
    h('section.card.fields', {}, field(t('Name'), name, t('Jobs use this name.')), field(t('Connector'), type)),
    place,
    h('div.row', {}, submit(t('Save')), button(t('Test connection'), test, { place: result }), link('#/sources', t('Cancel'))),
    result);
  showOptions();
  return [heading(stored ?? t('New data source'), '', stored && button(t('Delete'), erase, { kind: 'danger', place: result })), whole];
}
