import { get, path, post } from '../api.js';
import { chart } from '../chart.js';
import { h, refresh, table } from '../dom.js';
import { count, duration, t, time } from '../i18n.js';
import { button, confirmed, heading, link, loading, notice, tabs } from '../parts.js';
import { poll } from '../polling.js';
import { dirtyRows } from './dirty.js';
import { kindOf, originOf, secondsOf, statusOf } from './runs.js';
import { verdict } from './verdict.js';

const HOUR = 3_600_000;

/** Rows arrive in batches, so a rate is taken over a few samples. */
const SMOOTHING = 3;

export async function runPage(id) {
  const places = Object.fromEntries(['outcome', 'figures', 'tables'].map(name => [name, h('div.stack')]));
  const status = h('span');
  const actions = h('div.row');
  const log = h('pre.log.lines', { tabIndex: 0, 'aria-label': t('Log') });
  const speed = chart(t('Rows read each second'), count);
  const lag = chart(t('Lag, in seconds'), duration);
  let samples = [];
  let run;

  async function update() {
    const { run: latest, report } = await get(path`runs/${id}`);
    const added = await get(path`runs/${id}/samples?after=${samples.at(-1)?.at ?? 0}`);
    run = latest;
    samples = [...samples, ...added.samples].filter((sample, _, all) => sample.at > all.at(-1).at - HOUR);
    refresh(status, statusOf(run), ` ${kindOf(run)} · ${originOf(run)} · ${time(run.started)}`,
      run.attempts > 1 && ` · ${t('attempt {number}', { number: run.attempts })}`);
    if (!actions.querySelector('[aria-busy]')) refresh(actions, actionsOf(run, update));
    refresh(places.outcome, outcome(run, report));
    refresh(places.figures, run.kind === 'COPY' && figures(run, report));
    refresh(places.tables, run.kind === 'COPY' ? progress(run, report) : verdict(run, report));
    speed.show(rates(samples));
    lag.show(samples.filter(sample => sample.lag !== null).map(sample => [sample.at, sample.lag]));
    if (log.isConnected) await showLog();
  }

  async function showLog() {
    const follows = log.scrollTop + log.clientHeight >= log.scrollHeight - 4;
    refresh(log, await get(path`runs/${id}/log`));
    if (follows) log.scrollTop = log.scrollHeight;
  }

  const trouble = await poll(update);
  const overview = [run.kind === 'COPY' ? t('Progress') : t('Result'),
    panel => panel.append(h('div.pair', {}, speed.element, lag.element), places.tables)];
  const rejects = [t('Dirty rows'), panel => dirtyRows(panel, run)];
  const output = [t('Log'), panel => { panel.append(log); showLog().catch(error => refresh(log, error.message)); }];
  return [
    heading(`${run.name} #${run.number}`, status, actions),
    trouble,
    places.outcome,
    places.figures,
    tabs({ COPY: [overview, rejects, output], REPLAY: [rejects, output] }[run.kind] ?? [overview, output]),
  ];
}

function actionsOf(run, update) {
  const call = (action, body) => post(path`runs/${run.id}/${action}`, body);
  const follow = async action => { location.hash = path`#/runs/${(await call(action)).id}`; };
  const resume = async (intent, ...question) => {
    if (question.length === 0 || await confirmed(...question)) await call('resume', { intent }).then(update);
  };
  const isCut = run.status === 'FAILED' || run.status === 'STOPPED';
  const isCopy = run.kind === 'COPY';
  return [
    !run.job.startsWith('_') && link(path`#/jobs/${run.job}`, t('Open the job')),
    run.status === 'RUNNING' && !run.stopping && button(t('Stop'), () => call('stop').then(update), { kind: 'danger' }),
    isCopy && (run.status !== 'FAILED' || run.written > 0) && button(t('Verify'), () => follow('verify')),
    run.kind === 'VERIFY' && run.status === 'FAILED' && run.result && button(t('Repair'), async () => {
      if (await confirmed(t('Repair the target?'), t('Its rows that differ are inserted, updated or deleted.'), t('Repair'))) await follow('repair');
    }, { kind: 'primary' }),
    // These two only where the error itself offers them.
    isCopy && run.error.includes('--fresh') && button(t('Start over'), () => resume('FRESH', t('Start over?'),
      t('The unfinished run and any position are forgotten. Rows in the target stay, and can then come twice.'), t('Start over'))),
    isCopy && run.error.includes('--resume') && button(t('Resume anyway'), () => resume('RESUME', t('Resume anyway?'),
      t('You vouch that the target still holds what the run has committed.'), t('Resume anyway'))),
    isCut && isCopy && button(t('Resume'), () => resume('AUTOMATIC'), { kind: 'primary' }),
  ];
}

function outcome(run, report) {
  const notes = [...report.notes ?? [], ...(report.notCarriedOver ?? []).map(what => t('Not carried over: {what}', { what }))];
  return [
    run.error && notice('bad', report.status === 'refused' ? t('Refused before anything was written') : t('What went wrong'), run.error),
    run.status === 'SUCCESS' && run.kind !== 'COPY' && notice('good', '', run.result),
    run.kind === 'COPY' && run.dirty > 0
      && notice('warn', '', t('Rows that the target could not take: {count}. They are kept under Dirty rows.', { count: count(run.dirty) })),
    notes.length > 0 && notice('busy', t('Notes'), notes.join('\n')),
  ];
}

function figures(run, report) {
  const shown = [
    [t('Read'), count(report.read)],
    [t('Written'), count(report.written)],
    [t('Filtered'), count(report.filtered)],
    [t('Dirty'), count(report.dirty)],
    [t('Duration'), duration(secondsOf(run))],
    run.status === 'RUNNING' && report.lagSeconds !== undefined && [t('Lag'), duration(report.lagSeconds)],
  ];
  return h('dl.figures', {}, shown.filter(Boolean).map(([label, value]) => h('div.card', {}, h('dt', {}, label), h('dd', {}, value))));
}

function progress(run, report) {
  if (!report.tables?.length) {
    return run.status === 'RUNNING' ? loading(t('The job is starting…')) : h('p.faint', {}, t('No table was begun.'));
  }
  const hasEnd = report.lagSeconds === undefined;
  function bar(each) {
    const done = each.written + each.filtered + each.dirty;
    // Statistics can be low, so only the end makes it full.
    const share = run.status === 'SUCCESS' ? 1 : Math.min(0.99, done / Math.max(each.expected, each.read, 1));
    return !Number.isNaN(share) && h('div.row', {}, h('progress', { value: share, 'aria-label': each.source }), `${Math.floor(share * 100)}%`);
  }
  return table([
    [t('Source table'), each => each.source],
    [t('Target table'), each => each.target],
    hasEnd && [t('Progress'), bar, 'unbroken'],
    ...[[t('Read'), 'read'], [t('Written'), 'written'], [t('Dirty'), 'dirty']].map(([label, key]) => [label, each => count(each[key]), 'number']),
  ].filter(Boolean), report.tables);
}

/** A new attempt counts from what was committed, which can be less than was read. */
function rates(samples) {
  return samples.map((sample, i) => {
    const earlier = samples[Math.max(0, i - SMOOTHING)];
    return [sample.at, i === 0 ? 0 : Math.max(0, sample.read - earlier.read) * 1000 / (sample.at - earlier.at)];
  });
}
