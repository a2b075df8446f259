// Makes a form of a connector's option declarations. Nothing here knows any one connector.
import { field, fill, h, select } from './dom.js';
import { t } from './i18n.js';

const isHidden = value => value?.hidden === true;
const isScalar = value => value === undefined || typeof value !== 'object';
const orUnset = value => (Object.keys(value).length > 0 ? value : undefined);

/** Returns the element, and a function that gives the options which are set. */
export function optionForm(declared, given = {}, without = []) {
  const fields = declared.fields.filter(each => !without.includes(each.key));
  const controls = new Map(fields.map(each => [each.key, controlOf(each, given[each.key])]));
  const isSet = key => without.includes(key) || controls.get(key)?.value() !== undefined;
  const hints = h('small.faint');

  function applyRules() {
    for (const [key, control] of controls) control.element.hidden = !isSet(key) && isRuledOut(key, declared, isSet);
    fill(hints, declared.rules.filter(rule => rule.kind === 'ANY_OF' && !rule.keys.some(isSet)).map(rule => `${rule.text} `));
    hints.hidden = !hints.textContent;
  }

  const leads = each => each.leading || given[each.key] !== undefined || !fields.some(other => other.leading);
  const grid = some => h('div.fields', {}, some.map(each => controls.get(each.key).element));
  const more = fields.filter(each => !leads(each));
  const element = h('div.stack', { oninput: applyRules },
    grid(fields.filter(leads)),
    hints,
    more.length > 0 && h('details', {}, h('summary', {}, t('More options ({count})', { count: more.length })), grid(more)));
  applyRules();
  // What has no field, such as another spelling of a key, stays as it was.
  const value = () => Object.fromEntries(
    Object.entries({ ...given, ...Object.fromEntries([...controls].map(([key, control]) => [key, control.value()])) })
      .filter(([, each]) => each !== undefined));
  return { element, value };
}

function isRuledOut(key, declared, isSet) {
  const place = name => declared.fields.findIndex(each => each.key === name);
  const needs = (one, other) => declared.rules.some(rule => rule.kind === 'NEEDS' && rule.keys[0] === one && rule.keys[1] === other);
  return declared.rules.some(({ kind, keys }) => {
    if (kind === 'EXCLUSIVE') return keys.includes(key) && keys.some(isSet);
    // Of two that need each other, the first has to show.
    const leadsPair = needs(keys[1], key) && place(key) < place(keys[1]);
    return kind === 'NEEDS' && keys[0] === key && !isSet(keys[1]) && !leadsPair;
  });
}

function controlOf(option, given) {
  const fits = {
    MAP: () => typeof given === 'object' && !Array.isArray(given),
    OBJECT: () => [given].flat().every(each => typeof each === 'object') && Array.isArray(given) === option.list,
    JSON: () => false,
  }[option.control] ?? (() => (option.list ? [given].flat().every(isScalar) : isScalar(given) || isHidden(given)));
  if (option.control === 'JSON' || (given !== undefined && !fits())) return labelled(option, jsonControl(given));
  if (option.control === 'MAP') return grouped(option, mapControl(given ?? {}));
  if (option.control === 'OBJECT') return grouped(option, objectsControl(option, given));
  return labelled(option, option.list ? linesControl(option, given) : singleControl(option, given));
}

function labelled(option, control) {
  control.element.name = option.key;
  control.element.required = option.required && control.value() === undefined;
  const label = [option.key, option.required && h('span.danger', { 'aria-hidden': 'true' }, ' *')];
  return { ...control, element: field(label, control.element, option.help) };
}

function grouped(option, control) {
  const element = h('fieldset.nested.stack', { name: option.key },
    h('legend', {}, option.key), h('small', {}, option.help), control.element);
  return { ...control, element };
}

function singleControl(option, given) {
  const choices = option.control === 'BOOLEAN' ? ['true', 'false'] : option.choices;
  if (choices.length > 0) {
    const all = [...new Set([...choices, ...(given === undefined ? [] : [String(given)])])];
    const unset = option.usual ? t('Default ({value})', { value: option.usual }) : t('Not set');
    const element = select([['', unset], ...all.map(each => [each, each])], String(given ?? ''));
    return { element, value: () => element.value || undefined };
  }
  return textControl(given, {
    type: option.control === 'SECRET' ? 'password' : 'text',
    inputMode: option.control === 'NUMBER' ? 'numeric' : null,
    placeholder: option.control === 'SECRET' ? '' : option.usual || option.example,
  });
}

/** A stored secret stays until something is typed into its field. */
function textControl(given, properties = {}) {
  let keeps = isHidden(given);
  const element = h('input', {
    spellcheck: false,
    ...properties,
    ...(keeps ? { type: 'password', placeholder: t('Stored. Type to replace it.') } : { value: given ?? '' }),
  });
  element.autocomplete = element.type === 'password' ? 'new-password' : 'off';
  element.addEventListener('input', () => {
    if (keeps) element.placeholder = '';
    keeps = false;
  });
  return { element, value: () => (keeps ? given : element.value || undefined) };
}

function linesControl(option, given) {
  const element = h('textarea', {
    rows: 2, spellcheck: false, value: [given ?? []].flat().join('\n'), placeholder: option.example || t('One on each line'),
  });
  return {
    element,
    value() {
      const lines = element.value.split('\n').filter(line => line.trim());
      return lines.length === 1 ? lines[0] : orUnset(lines);
    },
  };
}

function jsonControl(given) {
  const element = h('textarea.code', { rows: 2, spellcheck: false, placeholder: 'JSON', value: JSON.stringify(given) ?? '' });
  return {
    element,
    value() {
      try {
        return JSON.parse(element.value);
      } catch {
        return element.value.trim() || undefined;
      }
    },
  };
}

export function mapControl(given) {
  const rows = rowsControl(Object.entries(given), ([key, value] = []) => {
    const name = h('input', { value: key ?? '', spellcheck: false, readOnly: isHidden(value), placeholder: t('Name'), 'aria-label': t('Name') });
    const text = isScalar(value) || isHidden(value) ? textControl(value, { placeholder: t('Value') }) : jsonControl(value);
    text.element.setAttribute('aria-label', t('Value'));
    return { parts: [name, text.element], kind: 'entry', value: () => name.value.trim() && [name.value.trim(), text.value() ?? ''] };
  });
  return { element: rows.element, value: () => orUnset(Object.fromEntries(rows.value())) };
}

/** A nested form is made only when it is wanted, or its required fields would be in everybody's way. */
function objectsControl(option, given) {
  const rows = rowsControl([given ?? []].flat(), item => {
    const nested = optionForm(option.members, item);
    return { parts: [nested.element], kind: 'stack', value: () => orUnset(nested.value()) };
  }, option.list ? Infinity : 1);
  return { element: rows.element, value: () => (option.list ? orUnset(rows.value()) : rows.value()[0]) };
}

function rowsControl(items, rowOf, most = Infinity) {
  const rows = new Set();
  const list = h('div.stack');
  const adder = h('button.small', { type: 'button', onclick: () => add().querySelector('input, select, textarea')?.focus() }, t('Add'));

  function add(item) {
    const row = rowOf(item);
    const remover = h('button.small', { type: 'button' }, t('Remove'));
    const element = h(`div.${row.kind}`, {}, row.parts, h('div.row', {}, remover));
    remover.onclick = () => {
      rows.delete(row);
      element.remove();
      adder.hidden = false;
      adder.focus();
      adder.dispatchEvent(new Event('input', { bubbles: true }));
    };
    rows.add(row);
    list.append(element);
    adder.hidden = rows.size >= most;
    return element;
  }

  items.forEach(item => add(item));
  return { element: h('div.stack', {}, list, h('div', {}, adder)), value: () => [...rows].map(row => row.value()).filter(Boolean) };
}
