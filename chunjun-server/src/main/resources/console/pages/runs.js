import { get, path } from '../api.js';
import { h, refresh, select, table } from '../dom.js';
import { count, duration, t, time } from '../i18n.js';
import { badge, button, empty, heading, link } from '../parts.js';
import { poll } from '../polling.js';

const statuses = () => ({
  RUNNING: ['busy', t('Running')], SUCCESS: ['good', t('Succeeded')], FAILED: ['bad', t('Failed')], STOPPED: ['warn', t('Stopped')],
});

export const statusOf = run => (run.status === 'RUNNING' && run.stopping ? badge('warn', t('Stopping')) : badge(...statuses()[run.status]));

export const kindOf = run => ({ COPY: t('Copy'), VERIFY: t('Verification'), REPAIR: t('Repair'), REPLAY: t('Replay') })[run.kind];

export const originOf = run => ({ SUBMITTED: t('API'), MANUAL: t('By hand'), SCHEDULED: t('Schedule') })[run.origin];

export const secondsOf = run => ((run.ended || Date.now()) - run.started) / 1000;

export function runTable(runs) {
  const counted = name => run => (run.kind === 'COPY' ? count(run[name]) : '');
  return table([
    [t('Run'), run => h('a', { href: path`#/runs/${run.id}` }, `${run.name} #${run.number}`)],
    [t('Status'), statusOf],
    [t('Kind'), kindOf, 'unbroken'],
    [t('Started by'), originOf, 'unbroken'],
    [t('Start'), run => time(run.started), 'unbroken'],
    [t('Duration'), run => duration(secondsOf(run)), 'number'],
    [t('Written'), counted('written'), 'number'],
    [t('Dirty'), counted('dirty'), 'number'],
  ], runs);
}

export async function runsPage() {
  const place = h('div.stack');
  const load = h('span');
  const pages = [];
  const status = select([['', t('All statuses')], ...Object.entries(statuses()).map(([key, [, label]]) => [key, label])], '',
    { 'aria-label': t('Status'), onchange: () => turn(() => pages.splice(0)) });

  function turn(change) {
    change();
    return update();
  }

  async function update() {
    const [{ runs, more }, server] = await Promise.all([get(path`runs?status=${status.value}&before=${pages.at(-1) ?? ''}`), get('server')]);
    load.textContent = t('{running} of {parallel} slots are in use.', server);
    refresh(place,
      runs.length > 0 ? runTable(runs) : empty(t('No runs here'), t('Each start of a job appears here, with its progress and its log.'), link('#/jobs', t('Jobs'))),
      h('div.row', {},
        pages.length > 0 && button(t('Newer'), () => turn(() => pages.pop())),
        more && button(t('Older'), () => turn(() => pages.push(runs.at(-1).number)), { key: 'older' })));
  }

  return [heading(t('Runs'), load, status), await poll(update), place];
}
