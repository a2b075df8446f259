import { post } from '../api.js';
import { field, fill, h, select, table } from '../dom.js';
import { count, t } from '../i18n.js';
import { badge, load } from '../parts.js';
import { endsOf } from './ends.js';

/** One table at a time: its columns, their types in the target, and its first rows. */
export function columnsStep(plan) {
  const chosen = select(plan.tables.map((each, i) => [String(i), each.name]), '0', { name: 'table', onchange: show });
  const columns = h('div.stack');
  const rows = h('div.stack');

  function show() {
    const shown = plan.tables[chosen.value];
    const isTyped = plan.to.connector.database;
    fill(columns,
      h('p.faint', {},
        shown.rows > 0 && `${t('About {count} rows.', { count: count(shown.rows) })} `,
        isTyped && (shown.exists ? t('The target has this table, so its types stay as they are.') : t('The table will be created with these types. You can change them.'))),
      table([
        [t('Column'), column => [column.name, ' ', shown.key.includes(column.name) && badge('busy', t('Key'))]],
        [t('Source type'), column => h('code', {}, column.type)],
        [t('Allows NULL'), column => (column.nullable ? t('Yes') : t('No'))],
        isTyped && [t('Target type'), column => targetType(shown, column)],
      ].filter(Boolean), shown.columns));
    load(rows, () => sample(plan, shown));
  }

  show();
  return {
    content: h('section.card.stack', {}, h('div.fields', {}, field(t('Table'), chosen)), columns, h('h2', {}, t('Sample rows')), rows),
    finish() {},
  };
}

function targetType(shown, column) {
  if (shown.exists) return column.mapped ? h('code', {}, column.mapped) : badge('bad', t('Missing'));
  const input = h('input.code', {
    value: Object.hasOwn(shown.types, column.name) ? shown.types[column.name] : column.mapped,
    placeholder: column.mapped,
    spellcheck: false,
    'aria-label': t('Target type of {name}', column),
  });
  input.oninput = () => {
    const type = input.value.trim();
    const others = Object.entries(shown.types).filter(([name]) => name !== column.name);
    shown.types = Object.fromEntries(type && type !== column.mapped ? [...others, [column.name, type]] : others);
  };
  return input;
}

async function sample(plan, shown) {
  const { columns, rows } = await post('wizard/sample', { source: endsOf(plan).source, tables: [shown.name] });
  if (rows.length === 0) return h('p.faint', {}, columns.length > 0 ? t('There are no rows.') : t('A queue is not sampled, as reading could take its messages away.'));
  return table(columns.map((name, i) => [name || ' ', row => row[i] ?? h('i.faint', {}, 'NULL'), 'code.unbroken']), rows);
}
