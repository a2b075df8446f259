import { h, table } from '../dom.js';
import { count, t } from '../i18n.js';
import { badge, loading } from '../parts.js';
import { cells } from './dirty.js';

const MOST_DIFFERENCES = 200;

/** The report of a verification or a repair. */
export function verdict(run, report) {
  if (!report.tables) return run.status === 'RUNNING' && loading(t('Comparing…'));
  const types = { missing: t('Missing'), extra: t('Extra'), changed: t('Changed') };
  const differences = report.tables.flatMap(each => (each.differencesLeft ?? each.differences).map(row => ({ ...row, table: each.target })));
  function result(each) {
    if (each.notCompared) return [badge('warn', t('Not compared')), ` ${each.notCompared}`];
    return each.left === 0 && each.unsettled === 0 ? badge('good', t('Equal')) : badge('bad', t('Different'));
  }
  return [
    table([
      [t('Table'), each => each.target],
      [t('Result'), result],
      ...Object.entries({ rows: t('Rows'), ...types, ...(run.kind === 'REPAIR' && { repaired: t('Repaired') }) })
        .map(([key, label]) => [label, each => count(each[key]), 'number']),
    ], report.tables),
    differences.length > 0 && h('section', {}, h('h2', {}, t('The first differences')), table([
      [t('Table'), row => row.table],
      [t('Difference'), row => [badge('warn', types[row.type]), row.obstacle && h('p.faint', {}, row.obstacle)]],
      [t('Key'), row => cells(row.key)],
      [t('Source'), row => cells(row.source)],
      [t('Target'), row => cells(row.target)],
    ], differences.slice(0, MOST_DIFFERENCES))),
  ];
}
