import { post } from '../api.js';
import { field, h, select, tick } from '../dom.js';
import { t } from '../i18n.js';
import { optionForm } from '../options.js';
import { button, empty } from '../parts.js';

/** The source and the target, as the server takes them. */
export const endsOf = plan => ({
  source: { source: plan.from.name, options: plan.reading },
  target: { source: plan.to.name, options: plan.writing },
});

export function endsStep(plan) {
  const choice = (name, sources, chosen) => select(
    [['', t('Choose…')], ...sources.map(each => [each.name, `${each.name} (${each.connector.name})`])], chosen?.name, { name, required: true });
  const from = choice('source', plan.sources, plan.from);
  const to = choice('target', plan.sources.filter(each => each.connector.writes), plan.to);
  return {
    content: h('section.card.fields', {}, field(t('Copy from'), from), field(t('Copy into'), to)),
    finish() {
      const [source, target] = [from, to].map(({ value }) => plan.sources.find(each => each.name === value));
      if (source === target && source.connector.database) throw new Error(t('The source and the target must differ.'));
      if (source === plan.from && target === plan.to) return;
      Object.assign(plan, { from: source, to: target, reading: {}, writing: {}, names: [], tables: [], name: null, mode: null, ifExists: null });
    },
  };
}

/** A database's tables are listed. Any other system's options say where its rows are. */
export async function tablesStep(plan) {
  const side = (end, role, given, title) => {
    if (end.connector.database) return null;
    const options = optionForm(end.connector[role], given, [...Object.keys(end.entry), ...Object.keys(end.entry.options ?? {})]
      .filter(key => key !== 'type'));
    return { ...options, element: h('section.card.stack', {}, h('h2', {}, title), options.element) };
  };
  const reading = side(plan.from, 'reader', plan.reading, t('What to read from {name}', plan.from));
  const writing = side(plan.to, 'writer', plan.writing, t('Where to write in {name}', plan.to));
  const tables = reading ? targetName(plan) : await tableList(plan, writing ? 'radio' : 'checkbox');
  return {
    content: [reading?.element, tables.element, writing?.element],
    async finish() {
      if (tables.value().length === 0) throw new Error(t('Choose at least one table.'));
      Object.assign(plan, { names: tables.value(), reading: reading?.value() ?? {}, writing: writing?.value() ?? {} });
      const described = await post('wizard/columns', { ...endsOf(plan), tables: plan.names });
      plan.tables = described.tables.map(table => {
        const earlier = plan.tables.find(each => each.name === table.name);
        return { ...table, types: earlier?.types ?? {}, cursor: earlier?.cursor ?? table.cursors[0] ?? '' };
      });
    },
  };
}

function targetName(plan) {
  const name = h('input', { name: 'table', value: plan.names[0] ?? '', required: true });
  return plan.to.connector.database
    ? { element: h('section.card.fields', {}, field(t('Target table'), name, t('It is created if it is missing.'))), value: () => [name.value] }
    : { value: () => [plan.from.name] };
}

async function tableList(plan, type) {
  const { tables } = await post('wizard/tables', { source: endsOf(plan).source });
  if (tables.length === 0) {
    return { element: empty(t('No tables'), t('This user sees no table there. Check the database in the address of {name}.', plan.from)), value: () => [] };
  }
  const ticks = tables.map(name => tick(name, { type, name: 'table', value: name, checked: plan.names.includes(name) }));
  const value = () => ticks.filter(each => each.control.checked).map(each => each.control.value);
  const tally = h('span.faint', { role: 'status' });
  const recount = () => { tally.textContent = t('{chosen} of {all} chosen', { chosen: value().length, all: tables.length }); };
  const filter = h('input', { type: 'search', placeholder: t('Filter'), 'aria-label': t('Filter') });
  filter.oninput = () => ticks.forEach(each => { each.hidden = !each.textContent.toLowerCase().includes(filter.value.toLowerCase()); });
  const setShown = checked => () => {
    ticks.filter(each => !each.hidden).forEach(each => { each.control.checked = checked; });
    recount();
  };
  recount();
  const element = h('section.card.stack', { onchange: recount },
    h('div.row.apart', {},
      h('div.row', {}, h('div', {}, filter), type === 'checkbox' && [button(t('Choose all'), setShown(true)), button(t('Choose none'), setShown(false))]),
      tally),
    h('div.ticks', { role: 'group', 'aria-label': t('Tables') }, ticks));
  return { element, value };
}
