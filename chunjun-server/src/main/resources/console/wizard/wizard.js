// Leads through the steps. Each gets the plan so far, and returns its content and what "Next" does.
import { get } from '../api.js';
import { fill, h } from '../dom.js';
import { t } from '../i18n.js';
import { button, empty, form, heading, link, load, submit } from '../parts.js';
import { columnsStep } from './columns.js';
import { endsStep, tablesStep } from './ends.js';
import { modeStep } from './mode.js';
import { reviewStep } from './review.js';

export async function wizardPage() {
  const [{ sources }, { connectors }, server] = await Promise.all([get('sources'), get('connectors'), get('server')]);
  const usable = sources
    .map(({ name, entry }) => ({ name, entry, connector: connectors.find(each => each.name === entry.type) }))
    .filter(each => each.connector);
  if (usable.length === 0) {
    return [heading(t('New job')), empty(t('No data sources yet'), t('Add the system to copy from, and the one to copy into. The wizard then finds their tables.'),
      link('#/new/source', t('New data source'), 'primary'))];
  }
  const plan = { sources: usable, server };
  const steps = [
    [t('Source and target'), endsStep], [t('Tables'), tablesStep], [t('Columns'), columnsStep], [t('Mode'), modeStep], [t('Check and run'), reviewStep],
  ];
  const trail = h('ol.steps');
  const place = h('div.stack');

  async function show(number) {
    fill(trail, steps.map(([label], i) => h(`li.${i < number ? 'done' : ''}`, { 'aria-current': i === number ? 'step' : null }, label)));
    const problem = h('div.stack');
    const back = number > 0 && button(t('Back'), () => show(number - 1));
    const content = h('div.stack');
    fill(place, content, h('div.row', {}, back));
    await load(content, async () => {
      const step = await steps[number][1](plan, problem);
      async function next() {
        await step.finish();
        if (number + 1 < steps.length) await show(number + 1);
      }
      return form(next, problem, step.content, problem, h('div.row.foot', {}, back, submit(step.action ?? t('Next')), step.others));
    });
    if (number > 0) content.querySelector('input, select, [type=submit]')?.focus();
  }

  await show(0);
  return [heading(t('New job')), trail, place];
}
