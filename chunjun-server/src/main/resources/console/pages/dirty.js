import { get, path, post } from '../api.js';
import { h, table } from '../dom.js';
import { t, time } from '../i18n.js';
import { button, confirmed, empty, load, notice } from '../parts.js';

const MOST_ROWS = 100;
const LONGEST_VALUE = 200;

/** Those of the run's job, as its target has them now. */
export function dirtyRows(panel, run) {
  async function replay(isDoubtful) {
    const question = [t('Replay anyway?'), t('A later run may have written these rows, or newer versions. A replay could double a row or bring an old one back.'), t('Replay')];
    if (isDoubtful && !await confirmed(...question)) return;
    const started = await post(path`runs/${run.id}/replay`, { intent: isDoubtful ? 'ALL' : 'AUTOMATIC' });
    location.hash = path`#/runs/${started.id}`;
  }

  load(panel, async () => {
    if (run.kind === 'COPY' && run.dirty === 0) return none();
    const { rows, more } = await get(path`runs/${run.id}/dirty?limit=${MOST_ROWS}`);
    if (rows.length === 0 && !more) return none();
    const isDoubtful = rows.some(row => row.overtaken) || run.error.includes('--all');
    return [
      h('div.row.apart', {},
        h('p.faint', {}, t('Mend the cause in the target, such as a column that is too narrow. Then replay them.')),
        button(t('Replay'), () => replay(isDoubtful), { kind: 'primary' })),
      more && notice('warn', '', t('Only the first {count} are shown. A replay writes them all.', { count: rows.length })),
      table([
        [t('Table'), row => row.table],
        [t('Column'), row => row.columns.join(', ')],
        [t('Cause'), row => row.cause, 'lines'],
        [t('Row'), row => cells(row.row)],
        [t('Time'), row => time(Date.parse(row.time)), 'unbroken'],
      ], rows),
    ];
  });
}

export function cells(values = {}) {
  const short = text => (text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text);
  return Object.entries(values).map(([column, value]) =>
    h('div.code.lines', {}, h('span.faint', {}, `${column} `), value === null ? h('i.faint', {}, 'NULL') : short(value)));
}

function none() {
  return empty(t('No dirty rows'), t('Rows that the target cannot take are kept here, if the job allows any.'));
}
