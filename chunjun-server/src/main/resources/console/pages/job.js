import { get, path, post, put, remove } from '../api.js';
import { field, fill, h, refresh, tick } from '../dom.js';
import { editor } from '../editor.js';
import { t } from '../i18n.js';
import { mapControl } from '../options.js';
import { button, confirmed, download, findings, form, heading, nameInput, notice, submit, toast } from '../parts.js';
import { poll } from '../polling.js';
import { startRun } from './jobs.js';
import { runTable } from './runs.js';

const STARTERS = {
  JSON: `{
  "sync": {
    "source": "",
    "target": ""
  }
}
`,
  SQL: `CREATE TABLE numbers (id BIGINT) WITH ('connector' = 'stream-x', 'number-of-rows' = '10');

CREATE TABLE printed (id BIGINT) WITH ('connector' = 'stream-x');

INSERT INTO printed SELECT id FROM numbers;
`,
};

/** The fields that the wizard has too. */
export function timing(server, job) {
  const schedule = h('input.code', { name: 'schedule', value: job.schedule, placeholder: '30 2 * * *', autocomplete: 'off' });
  const zone = h('input', { name: 'zone', value: job.zone, placeholder: server.zone });
  const cluster = tick(t('Run on the Flink cluster'), { checked: !job.local });
  return {
    elements: [
      field(t('Schedule'), schedule, t('Cron: minute, hour, day, month, weekday. Two runs never overlap.')),
      field(t('Time zone'), zone),
      server.cluster && cluster,
    ],
    value: () => ({ schedule: schedule.value, zone: zone.value, local: !cluster.control.checked }),
  };
}

/** The stored name is null for a new job of the format. */
export async function jobPage(stored, format) {
  const server = await get('server');
  const job = stored
    ? await get(path`jobs/${stored}`)
    : { format, text: STARTERS[format], variables: {}, secrets: [], schedule: '', zone: '', local: false };
  const name = nameInput(stored ?? '', { readOnly: stored !== null });
  const text = editor(t('Definition'), job.text);
  const variables = mapControl({ ...job.variables, ...Object.fromEntries(job.secrets.map(key => [key, { hidden: true }])) });
  const when = timing(server, job);
  const result = h('div.stack');

  function definition() {
    const all = Object.entries(variables.value() ?? {});
    return {
      format: job.format,
      text: text.value(),
      variables: Object.fromEntries(all.filter(([, value]) => typeof value === 'string')),
      secrets: all.map(([key]) => key).filter(key => job.secrets.includes(key)),
      ...when.value(),
    };
  }

  const saved = JSON.stringify(definition());
  const store = () => put(path`jobs/${name.value}`, definition(), stored === null);

  async function save() {
    await store();
    toast('good', t('Saved {name}.', { name: name.value }));
    // Saving can move passwords out of the text, so the page is loaded anew.
    if (stored) dispatchEvent(new HashChangeEvent('hashchange'));
    else location.hash = path`#/jobs/${name.value}`;
  }

  async function run(kind) {
    if (JSON.stringify(definition()) !== saved) await store();
    await startRun(stored, kind);
  }

  async function check() {
    fill(result, findings(await post(path`jobs/${name.value || 'job'}/check`, definition())));
    result.scrollIntoView({ block: 'nearest' });
  }

  const whole = form(save, result,
    h('section.card.stack', {},
      h('div.fields', {}, field(t('Name'), name), when.elements),
      text.element,
      h('fieldset.stack', {}, h('legend', {}, t('Variables')),
        h('small', {}, t('Values for ${NAME} in the text. Saving moves its passwords here, and they are never shown again.')), variables.element),
      h('div.row', {},
        submit(t('Save')),
        button(t('Check'), check, { place: result }),
        button(t('Download'), () => download(`${name.value || 'job'}.${job.format.toLowerCase()}`, text.value())))),
    result);
  if (!stored) return [heading(format === 'SQL' ? t('New SQL job') : t('New JSON job'), format === 'JSON' && t('A job of ChunJun, DataX or Addax runs as it is.')), whole];
  return [
    heading(stored, '', removals(stored, result),
      button(t('Verify'), () => run('VERIFY'), { place: result }),
      button(t('Run now'), () => run('COPY'), { kind: 'primary', place: result })),
    whole,
    await history(stored),
  ];
}

function removals(name, place) {
  async function reset() {
    const text = t('Its unfinished run, its position and its dirty rows are forgotten, and its slot in the source is dropped. Copied rows stay.');
    if (await confirmed(t('Reset {name}?', { name }), text, t('Reset'))) fill(place, notice('good', '', (await post(path`jobs/${name}/reset`)).result));
  }
  async function erase() {
    const text = t('Its runs stay in the history. If it follows a log, reset it first, or the source keeps that log for ever.');
    if (!await confirmed(t('Delete {name}?', { name }), text, t('Delete'))) return;
    await remove(path`jobs/${name}`);
    location.hash = '#/jobs';
  }
  return [button(t('Delete'), erase, { kind: 'danger', place }), button(t('Reset'), reset, { place })];
}

async function history(name) {
  const place = h('div.stack');
  const trouble = await poll(async () => {
    const { runs } = await get(path`runs?job=${name}&limit=10`);
    refresh(place, runs.length > 0 ? runTable(runs) : h('p.faint', {}, t('It has not run yet.')));
  });
  return h('section', {}, h('h2', {}, t('Latest runs')), trouble, place);
}
