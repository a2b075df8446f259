import { h } from './dom.js';

/** A text area with line numbers, as errors name lines. Tab leaves it, as in any other field. */
export function editor(label, text) {
  const numbers = h('pre', { 'aria-hidden': 'true' });
  const area = h('textarea', { value: text, spellcheck: false, wrap: 'off', required: true, 'aria-label': label });
  const count = () => { numbers.textContent = `${area.value.split('\n').map((_, i) => i + 1).join('\n')}\n\n`; };
  area.addEventListener('input', count);
  area.addEventListener('scroll', () => { numbers.scrollTop = area.scrollTop; });
  area.addEventListener('keydown', event => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      area.form?.requestSubmit();
      return;
    }
    const line = area.value.slice(0, area.selectionStart).split('\n').pop();
    // Unlike setRangeText, this can be undone.
    document.execCommand('insertText', false, `\n${/^[ \t]*/.exec(line)[0]}`);
  });
  count();
  return { element: h('div.editor', {}, numbers, area), value: () => area.value };
}
