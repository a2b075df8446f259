// The frame around the pages, and the way from an address to its page.
import { hasToken, logIn, logOut } from './api.js';
import { field, fill, h } from './dom.js';
import { language, switchLanguage, t } from './i18n.js';
import { connectorsPage } from './pages/connectors.js';
import { jobPage } from './pages/job.js';
import { jobsPage } from './pages/jobs.js';
import { runPage } from './pages/run.js';
import { runsPage } from './pages/runs.js';
import { sourcePage } from './pages/source.js';
import { sourcesPage } from './pages/sources.js';
import { empty, form, link, load, submit } from './parts.js';
import { wizardPage } from './wizard/wizard.js';

/** Each has its address, the section that it is in, and its page, which gets the rest of the address. */
const ROUTES = [
  [/^jobs$/, 'jobs', jobsPage],
  [/^jobs\/(.+)$/, 'jobs', jobPage],
  [/^new\/job$/, 'jobs', wizardPage],
  [/^new\/(json|sql)$/, 'jobs', format => jobPage(null, format.toUpperCase())],
  [/^runs$/, 'runs', runsPage],
  [/^runs\/(.+)$/, 'runs', runPage],
  [/^sources$/, 'sources', sourcesPage],
  [/^sources\/(.+)$/, 'sources', sourcePage],
  [/^new\/source$/, 'sources', () => sourcePage(null)],
  [/^connectors$/, 'connectors', connectorsPage],
];

const brand = () => h('div.brand', {}, h('img', { src: 'icon.svg', alt: '', width: 28, height: 28 }), 'ChunJun');

const languageSwitch = () => h('button.plain', { type: 'button', onclick: switchLanguage, lang: language() === 'en' ? 'zh-CN' : 'en' },
  language() === 'en' ? '简体中文' : 'English');

function start() {
  document.documentElement.lang = language();
  if (!hasToken()) {
    showLogin();
    return;
  }
  const sections = { jobs: t('Jobs'), runs: t('Runs'), sources: t('Data sources'), connectors: t('Connectors') };
  fill(document.body,
    h('div.shell', {},
      h('aside.side', {}, h('div', {},
        brand(),
        h('nav', {}, Object.entries(sections).map(([key, label]) => h('a', { href: `#/${key}` }, label))),
        h('footer', {}, languageSwitch(), h('button.plain', { type: 'button', onclick: logOut }, t('Log out'))))),
      h('main.stack')),
    h('div.toasts', { 'aria-live': 'polite' }));
  showPage();
}

function showLogin() {
  document.title = 'ChunJun';
  const token = h('input', { type: 'password', name: 'token', required: true, autocomplete: 'current-password' });
  const problem = h('div.stack');
  fill(document.body, h('main.login', {}, h('div.card', {}, form(() => logIn(token.value.trim()), problem,
    brand(),
    h('h1', {}, t('Log in')),
    field(t('Token'), token, t('It is CHUNJUN_TOKEN, or in the file that the server names when it starts.')),
    problem,
    h('div.row.apart', {}, submit(t('Log in')), languageSwitch())))));
  token.focus();
}

async function showPage() {
  if (!hasToken()) return;
  const address = location.hash.replace(/^#\/?/, '') || 'jobs';
  const [pattern, section, page] = ROUTES.find(([each]) => each.test(address)) ?? [/()/, '', notFound];
  for (const entry of document.querySelectorAll('nav a')) {
    entry.ariaCurrent = entry.hash === `#/${section}` ? 'page' : null;
  }
  const main = document.querySelector('main');
  await load(main, () => page(...pattern.exec(address).slice(1).map(decodeURIComponent)));
  if (!main.contains(document.activeElement)) main.querySelector('h1')?.focus();
}

function notFound() {
  return empty(t('There is no such page'), '', link('#/jobs', t('Jobs')));
}

addEventListener('session', start);
addEventListener('hashchange', showPage);
start();
