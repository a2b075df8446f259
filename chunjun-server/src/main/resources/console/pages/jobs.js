import { get, path, post } from '../api.js';
import { h, refresh, table } from '../dom.js';
import { count, t, time } from '../i18n.js';
import { badge, button, empty, heading, link } from '../parts.js';
import { poll } from '../polling.js';
import { statusOf } from './runs.js';

export async function startRun(name, kind) {
  const run = await post(path`jobs/${name}/runs`, { kind });
  location.hash = path`#/runs/${run.id}`;
}

export async function jobsPage() {
  const { sources } = await get('sources');
  const place = h('div.stack');

  async function update() {
    const { jobs } = await get('jobs');
    refresh(place, jobs.length === 0 ? welcome(sources) : table([
      [t('Name'), job => [h('a', { href: path`#/jobs/${job.name}` }, job.name), ' ', job.format === 'SQL' && badge('', 'SQL')]],
      [t('Last run'), ({ last }) => (last
        ? h('a', { href: path`#/runs/${last.id}` }, statusOf(last), ` ${time(last.started)}`)
        : h('span.faint', {}, t('Never'))), 'unbroken'],
      [t('Written'), ({ last }) => last && count(last.written), 'number'],
      [t('Schedule'), job => (job.schedule ? h('code', {}, job.schedule) : h('span.faint', {}, '–')), 'unbroken'],
      [t('Next run'), job => (job.next > 0 ? time(job.next) : h('span.faint', {}, '–')), 'unbroken'],
      ['', ({ name, last }) => last?.status !== 'RUNNING' && h('div.row.end', {},
        button(t('Run now'), () => startRun(name, 'COPY'), { kind: 'small', key: name, name: t('Run {name}', { name }) }))],
    ], jobs));
  }

  return [
    heading(t('Jobs'), t('Saved jobs, with their last and next runs.'),
      link('#/new/sql', t('Write SQL')), link('#/new/json', t('Paste JSON')), link('#/new/job', t('New job'), 'primary')),
    await poll(update),
    place,
  ];
}

function welcome(sources) {
  return sources.length < 2
    ? empty(t('Start with two data sources'), t('Add the system to copy from, and the one to copy into. The wizard then finds their tables.'),
      link('#/new/source', t('New data source'), 'primary'))
    : empty(t('No jobs yet'), t('Pick tables and see their columns. You need not write any JSON.'), link('#/new/job', t('New job'), 'primary'));
}
