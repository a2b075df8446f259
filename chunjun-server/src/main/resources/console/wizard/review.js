import { path, post, put } from '../api.js';
import { h } from '../dom.js';
import { editor } from '../editor.js';
import { t } from '../i18n.js';
import { button, download, findings, load } from '../parts.js';
import { endsOf } from './ends.js';

/** Shows each job with what its check finds, and saves and runs them. */
export async function reviewStep(plan, problem) {
  const { jobs } = await post('wizard/jobs', {
    ...endsOf(plan),
    name: plan.name,
    tables: plan.tables.map(({ name, types, key, cursor }) => ({ name, types, key, cursor })),
    mode: plan.mode,
    ifExists: plan.policy,
    badRows: plan.badRows,
    parallelism: plan.parallelism,
  });
  const drafts = jobs.map(job => draftOf(job, plan));
  checkInTurn(drafts);

  /** After a failure, a second try goes on with the jobs that are left. */
  async function save() {
    for (const draft of drafts) {
      await put(path`jobs/${draft.name}`, draft.definition(), !draft.isSaved);
      draft.isSaved = true;
    }
  }

  return {
    content: drafts.map(draft => draft.element),
    action: t('Save and run'),
    others: button(t('Only save'), async () => { await save(); location.hash = '#/jobs'; }, { place: problem }),
    async finish() {
      await save();
      for (const draft of drafts) draft.run ??= await post(path`jobs/${draft.name}/runs`);
      location.hash = drafts.length === 1 ? path`#/runs/${drafts[0].run.id}` : '#/runs';
    },
  };
}

/** Each check is a process on the server. */
async function checkInTurn(drafts) {
  for (const draft of drafts) {
    await draft.check();
    if (!draft.element.isConnected) return;
  }
}

function draftOf({ name, text }, plan) {
  const json = editor(t('Definition'), text);
  const found = h('div.stack');
  const definition = () => ({ format: 'JSON', text: json.value(), ...plan.timing });
  const check = () => load(found, async () => findings(await post(path`jobs/${name}/check`, definition())), t('Checking…'));
  const element = h('section.card.stack', {},
    h('div.row.apart', {},
      h('h2', {}, name),
      h('div.row', {}, button(t('Check again'), check, { kind: 'small' }), button(t('Download'), () => download(`${name}.json`, json.value()), { kind: 'small' }))),
    found,
    h('details', {}, h('summary', {}, t('View and edit the JSON')), json.element));
  return { name, element, definition, check };
}
