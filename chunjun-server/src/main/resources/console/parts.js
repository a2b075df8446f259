// The pieces that several pages share.
import { fill, h, table } from './dom.js';
import { t } from './i18n.js';

const TOAST_MILLIS = 4000;
const ERROR_MILLIS = 15000;

export function heading(title, lead, ...actions) {
  document.title = `${title} · ChunJun`;
  return h('header.row.apart', {},
    h('div', {}, h('h1', { tabIndex: -1 }, title), lead && h('p.faint', {}, lead)),
    h('div.row', {}, actions));
}

export const badge = (tone, text) => h(`span.badge.${tone}`, {}, text);

export const link = (href, label, kind = '') => h(`a.button.${kind}`, { href }, label);

export const loading = (text = t('Loading…')) => h('p.faint', { role: 'status' }, text);

export function empty(title, text, ...actions) {
  return h('section.card.empty', {}, h('h2', {}, title), h('p.faint', {}, text), h('div.row', {}, actions));
}

export function notice(tone, title, text, ...actions) {
  return h(`div.notice.${tone}`, { role: tone === 'bad' ? 'alert' : 'status' },
    title && h('strong', {}, title),
    text && h('p.lines', {}, text),
    actions.some(Boolean) && h('div.row', {}, actions));
}

export function toast(tone, text) {
  const message = notice(tone, '', text);
  document.querySelector('.toasts')?.append(message);
  setTimeout(() => message.remove(), tone === 'bad' ? ERROR_MILLIS : TOAST_MILLIS);
}

/** Does the work once at a time, and shows its failure in the place given, or else for a while. */
export async function attempt(control, work, place) {
  if (control.getAttribute('aria-busy') === 'true') return;
  control.setAttribute('aria-busy', 'true');
  if (place) fill(place);
  try {
    await work();
  } catch (error) {
    if (!place) toast('bad', error.message);
    else {
      fill(place, notice('bad', t('That did not work'), error.message));
      place.scrollIntoView({ block: 'nearest' });
    }
  } finally {
    control.removeAttribute('aria-busy');
  }
}

export function button(label, work, { kind = '', place, key, name } = {}) {
  const element = h(`button.${kind}`, { type: 'button', 'data-key': key, 'aria-label': name }, label);
  element.onclick = () => attempt(element, work, place);
  return element;
}

/** Enter submits it, after the browser's own validation. */
export function form(work, place, ...children) {
  const element = h('form.stack', {}, children);
  element.onsubmit = event => {
    event.preventDefault();
    attempt(element.querySelector('[type=submit]'), work, place);
  };
  return element;
}

export const submit = label => h('button.primary', { type: 'submit' }, label);

/** Fills the place with what takes a while. A later call for the same place wins. */
export async function load(place, work, waiting) {
  const mark = loading(waiting);
  fill(place, mark);
  let result;
  try {
    result = await work();
  } catch (error) {
    result = notice('bad', t('That did not work'), error.message, button(t('Try again'), () => load(place, work, waiting)));
  }
  if (place.contains(mark)) fill(place, result);
}

export function confirmed(title, text, action) {
  const dialog = h('dialog', { 'aria-label': title }, h('form.stack', { method: 'dialog' },
    h('h2', {}, title),
    h('p', {}, text),
    h('div.row.end', {}, h('button', { autofocus: true }, t('Cancel')), h('button.danger', { value: 'yes' }, action))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise(resolve => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    };
  });
}

/** Each tab is [label, panel => void]. The arrow keys move between them. */
export function tabs(entries) {
  const panel = h('div.stack', { role: 'tabpanel' });
  const buttons = entries.map(([label], i) => h('button', { type: 'button', role: 'tab', onclick: () => choose(i) }, label));
  function choose(chosen) {
    buttons.forEach((each, i) => {
      each.setAttribute('aria-selected', i === chosen);
      each.tabIndex = i === chosen ? 0 : -1;
    });
    const content = h('div.stack');
    fill(panel, content);
    entries[chosen][1](content);
  }
  function move(event) {
    const step = { ArrowRight: 1, ArrowLeft: entries.length - 1 }[event.key];
    if (!step) return;
    const next = (buttons.indexOf(event.target) + step) % entries.length;
    choose(next);
    buttons[next].focus();
  }
  choose(0);
  return h('div.stack', {}, h('div.tabs', { role: 'tablist', onkeydown: move }, buttons), panel);
}

export function itemTable(items) {
  const levels = { passed: ['good', t('Passed')], warned: ['warn', t('Warning')], failed: ['bad', t('Failed')] };
  return table([
    [t('Result'), item => badge(...levels[item.level])],
    [t('Topic'), item => item.topic, 'unbroken'],
    [t('Finding'), item => item.text, 'lines'],
  ], items);
}

/** What a check has found. Many passed items would bury the others. */
export function findings(found) {
  const passed = found.items.filter(item => item.level === 'passed');
  const others = found.items.filter(item => item.level !== 'passed');
  return [
    found.ok
      ? notice('good', t('The check has passed'), found.notes.join('\n'))
      : notice('bad', t('The job would be refused'), found.reasons.join('\n')),
    others.length > 0 && itemTable(others),
    passed.length > 0 && h('details', { open: passed.length <= 12 },
      h('summary', {}, t('Passed items: {count}', { count: passed.length })), itemTable(passed)),
  ];
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function nameInput(value, properties = {}) {
  return h('input', {
    value, name: 'name', required: true, maxLength: 60, autocomplete: 'off',
    pattern: '[\\p{L}\\p{N}][\\p{L}\\p{N}_.\\-]*', title: t('Letters, digits, _, . and -'), ...properties,
  });
}
