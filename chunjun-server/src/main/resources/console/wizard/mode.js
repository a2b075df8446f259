import { field, fill, h, select, table } from '../dom.js';
import { t } from '../i18n.js';
import { timing } from '../pages/job.js';
import { nameInput } from '../parts.js';

export function modeStep(plan) {
  const areDatabases = plan.from.connector.database && plan.to.connector.database;
  const modes = [
    ['ONCE', t('One-off'), t('Copies the rows that are there. It can run on a schedule.'), true],
    ['POLLING', t('Polling'), t('Keeps reading new rows by a growing column. Deletes are not carried.'), plan.from.connector.database],
    ['LOG', t('Log CDC'), t('Copies, and then applies every change from the log, schema changes too.'), areDatabases],
  ];
  plan.mode ??= 'ONCE';
  const name = nameInput(plan.name ?? `${plan.from.name}-to-${plan.to.name}`.slice(0, 60));
  const badRows = h('input', { type: 'number', name: 'badRows', min: 0, max: 1e9, required: true, value: plan.badRows ?? 0, oninput: show });
  const parallelism = h('input', { type: 'number', name: 'parallelism', min: 1, max: 256, required: true, value: plan.parallelism ?? 2 });
  const when = timing(plan.server, plan.timing ?? { schedule: '', zone: '', local: false });
  const badField = field(t('Bad rows to allow'), badRows, t('They are kept for a replay. Above 0, each table is a job of its own.'));
  const policyPlace = h('div', { hidden: !plan.to.connector.database });
  const keys = h('div.stack');
  let policy;
  when.elements[0].addEventListener('input', show);

  function show() {
    badField.hidden = plan.mode === 'LOG';
    const isSync = areDatabases && (plan.mode === 'LOG' || (plan.mode === 'ONCE' && Number(badRows.value) === 0));
    const policies = Object.entries({
      ...(isSync && { fail: t('Refuse the job') }),
      append: t('Append to them'),
      upsert: t('Update them by key'),
      ...(isSync && { replace: t('Replace them') }),
    });
    // A job that runs again finds its own rows.
    const repeats = !isSync || (plan.mode === 'ONCE' && when.value().schedule.trim() !== '');
    const hasKey = plan.tables.some(each => each.key.length > 0);
    const proposed = (repeats && hasKey && 'upsert') || (isSync ? 'fail' : 'append');
    policy = select(policies, policies.some(([key]) => key === plan.ifExists) ? plan.ifExists : proposed, { name: 'ifExists' });
    policy.onchange = () => { plan.ifExists = policy.value; };
    fill(policyPlace, field(t('If a target table has rows'), policy));
    fill(keys, table([
      [t('Table'), each => each.name],
      [t('Key'), each => (isSync ? each.key.join(', ') || h('span.faint', {}, t('None')) : keyInput(each))],
      plan.mode === 'POLLING' && [t('Cursor'), cursorInput],
    ].filter(Boolean), plan.tables));
  }

  const choices = modes.map(([value, label, text, isPossible]) => h('label.choice', {},
    h('span.tick', {},
      h('input', { type: 'radio', name: 'mode', value, checked: value === plan.mode, disabled: !isPossible, onchange: () => { plan.mode = value; show(); } }),
      h('strong', {}, label)),
    h('span.faint', {}, text)));
  show();
  return {
    content: h('section.card.stack', {},
      h('div.choices', { role: 'radiogroup', 'aria-label': t('Mode') }, choices),
      keys,
      h('div.fields', {}, field(t('Name'), name), policyPlace, badField, field(t('Parallelism'), parallelism), when.elements)),
    finish() {
      Object.assign(plan, {
        name: name.value,
        policy: plan.to.connector.database ? policy.value : '',
        badRows: plan.mode === 'LOG' ? 0 : Number(badRows.value),
        parallelism: Number(parallelism.value),
        timing: when.value(),
      });
    },
  };
}

function keyInput(shown) {
  const input = h('input', { value: shown.key.join(', '), placeholder: t('None'), 'aria-label': t('Key of {name}', shown) });
  input.oninput = () => { shown.key = input.value.split(',').map(name => name.trim()).filter(Boolean); };
  return input;
}

function cursorInput(shown) {
  if (shown.cursors.length === 0) return h('span.danger', {}, t('It has no number or time to poll by.'));
  const input = select(shown.cursors.map(name => [name, name]), shown.cursor, { 'aria-label': t('Cursor of {name}', shown) });
  input.onchange = () => { shown.cursor = input.value; };
  return input;
}
