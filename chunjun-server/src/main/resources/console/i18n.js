// English is the key of each text.
import chinese from './zh.js';

const CHOICE = 'chunjun.language';

export const language = () => localStorage.getItem(CHOICE) ?? (navigator.language.startsWith('zh') ? 'zh-CN' : 'en');

export function switchLanguage() {
  localStorage.setItem(CHOICE, language() === 'en' ? 'zh-CN' : 'en');
  dispatchEvent(new Event('session'));
}

export function t(english, values = {}) {
  const text = language() === 'en' ? english : chinese[english] ?? english;
  return text.replace(/\{(\w+)}/g, (whole, name) => values[name] ?? whole);
}

export const count = number => Math.round(number ?? 0).toLocaleString(language());

export const time = millis =>
  new Date(millis).toLocaleString(language(), { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });

export function duration(seconds) {
  if (seconds < 60) return t('{s} s', { s: Math.max(0, seconds).toFixed(1) });
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? t('{m} min {s} s', { m: minutes, s: Math.floor(seconds % 60) })
    : t('{h} h {m} min', { h: Math.floor(minutes / 60), m: minutes % 60 });
}
