import { h } from './dom.js';
import { language } from './i18n.js';
import UPlot from './uplot/dist/uPlot.esm.js';

const HEIGHT = 170;

/** A line over time. Its show takes points of [milliseconds, value]. */
export function chart(title, format) {
  const area = h('div', { role: 'img', 'aria-label': title });
  // A canvas knows no variables of CSS, so an element has to resolve them.
  const colour = name => () => {
    area.style.color = `var(${name})`;
    const resolved = getComputedStyle(area).color;
    area.style.color = '';
    return resolved;
  };
  const clock = seconds => new Date(seconds * 1000).toLocaleTimeString(language(), { hourCycle: 'h23' });
  const axis = { stroke: colour('--faint'), grid: { stroke: colour('--line'), width: 1 }, ticks: { show: false } };
  const short = new Intl.NumberFormat(language(), { notation: 'compact', maximumSignificantDigits: 3 });
  const latest = h('span.faint');
  const plot = new UPlot({
    width: 300,
    height: HEIGHT,
    padding: [8, 28, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: { y: { range: (_, least, most) => [0, (most || 1) * 1.1] } },
    axes: [
      { ...axis, space: 90, size: 28, incrs: [1, 2, 5, 10, 30, 60, 120, 300, 600, 1200], values: (_, ticks) => ticks.map(clock) },
      { ...axis, size: 52, values: (_, ticks) => ticks.map(short.format) },
    ],
    series: [{}, { stroke: colour('--accent'), fill: 'rgba(20, 160, 145, 0.12)', width: 2, points: { show: false } }],
    hooks: { setCursor: [label], setData: [label] },
  }, [[], []], area);

  function label(drawn) {
    const [times, values] = drawn.data;
    const at = drawn.cursor.idx ?? times.length - 1;
    latest.textContent = times[at] === undefined ? '' : `${clock(times[at])} · ${format(values[at])}`;
  }

  new ResizeObserver(() => area.clientWidth > 0 && plot.setSize({ width: area.clientWidth, height: HEIGHT })).observe(area);
  const element = h('section.card', { hidden: true }, h('div.row.apart', {}, h('h2', {}, title), latest), area);
  return {
    element,
    show(points) {
      element.hidden = points.length < 2;
      plot.setData([points.map(([at]) => at / 1000), points.map(([, value]) => value)]);
    },
  };
}
