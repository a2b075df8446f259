// Builds elements. A string always becomes a text node, so no name, row or error can be markup.
import { t } from './i18n.js';

let lastId = 0;

export const newId = () => `element-${++lastId}`;

/** h('a.button', { href }, 'text'). A name with a hyphen, and role, are attributes; all else is a property. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...nodes(children));
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (name.includes('-') || name === 'role') element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/** As fill, for what is drawn again and again: it keeps the selection if it can, and the focus. */
export function refresh(element, ...children) {
  const fresh = nodes(children);
  const old = [...element.childNodes];
  if (fresh.length === old.length && fresh.every((node, i) => node.isEqualNode(old[i]))) return;
  const focusable = () => [...element.querySelectorAll('a, button, [tabindex]')];
  const keyOf = control => control.dataset.key ?? control.getAttribute('href') ?? control.textContent;
  const focused = focusable().includes(document.activeElement) ? keyOf(document.activeElement) : null;
  const scrolled = [...element.querySelectorAll('.table')].map(table => table.scrollLeft);
  element.replaceChildren(...fresh);
  element.querySelectorAll('.table').forEach((table, i) => { table.scrollLeft = scrolled[i] ?? 0; });
  focusable().find(control => keyOf(control) === focused)?.focus({ preventScroll: true });
}

export function field(label, control, help) {
  control.id ||= newId();
  const hint = help && h('small', { id: newId() }, help);
  if (hint) control.setAttribute('aria-describedby', hint.id);
  return h('div.field', {}, h('label', { htmlFor: control.id }, label), control, hint);
}

/** Each choice is [value, label]. */
export function select(choices, value, properties = {}) {
  const options = choices.map(([key, label]) => h('option', { value: key, selected: key === value }, label));
  return h('select', properties, options);
}

export function tick(label, properties) {
  return h('label.tick', {}, h('input', { type: 'checkbox', ...properties }), label);
}

/** Each column is [heading, row => cell, class]. */
export function table(columns, rows) {
  const head = columns.map(([heading, , kind = '']) =>
    h(`th.${kind}`, { scope: 'col' }, heading || h('span.unseen', {}, t('Actions'))));
  const body = rows.map(row => h('tr', {}, columns.map(([, cell, kind = '']) => h(`td.${kind}`, {}, cell(row)))));
  return h('div.table', {}, h('table', {}, h('thead', {}, h('tr', {}, head)), h('tbody', {}, body)));
}

function nodes(children) {
  return children.flat(Infinity)
    .filter(child => child !== null && child !== undefined && child !== false && child !== '')
    .map(child => (child instanceof Node ? child : document.createTextNode(String(child))));
}
