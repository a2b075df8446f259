// Calls the server. The token lives as long as the browser's tab.
import { t } from './i18n.js';

const TOKEN = 'chunjun.token';

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

export function logOut() {
  sessionStorage.removeItem(TOKEN);
  dispatchEvent(new Event('session'));
}

export async function logIn(token) {
  const reply = /^[!-~]+$/.test(token) ? await send('GET', 'server', undefined, {}, token) : null;
  if (!reply?.ok) throw new Error(t('That is not the token of this server.'));
  sessionStorage.setItem(TOKEN, token);
  dispatchEvent(new Event('session'));
}

/** A tag that keeps each value one segment: path`jobs/${name}`. */
export const path = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

export const get = place => call('GET', place);
export const post = (place, body) => call('POST', place, body);
export const put = (place, body, isNew) => call('PUT', place, body, isNew ? { 'If-None-Match': '*' } : {});
export const remove = place => call('DELETE', place);

async function call(method, place, body, headers = {}) {
  const reply = await send(method, place, body, headers, sessionStorage.getItem(TOKEN));
  if (reply.status === 401 && hasToken()) logOut();
  const answer = reply.headers.get('Content-Type')?.includes('json') ? await reply.json() : await reply.text();
  if (!reply.ok) throw new Error(answer.error ?? `HTTP ${reply.status}`);
  return answer;
}

async function send(method, place, body, headers, token) {
  try {
    return await fetch(`api/${place}`, {
      method,
      headers: { ...headers, Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
  } catch {
    throw new Error(t('The server cannot be reached.'));
  }
}
