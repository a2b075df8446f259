import { h, refresh } from './dom.js';
import { t } from './i18n.js';
import { notice } from './parts.js';

const MILLIS = 1500;

/**
 * Updates now, and then for as long as the returned element is on the page. That element shows a
 * later failure, such as a restart of the server, until an update works again.
 */
export async function poll(update) {
  const trouble = h('div.stack');
  async function again() {
    if (!trouble.isConnected) return;
    try {
      if (!document.hidden) await update();
      refresh(trouble);
    } catch (error) {
      refresh(trouble, notice('warn', t('This page is out of date'), error.message));
    }
    setTimeout(again, MILLIS);
  }
  await update();
  setTimeout(again, MILLIS);
  return trouble;
}
