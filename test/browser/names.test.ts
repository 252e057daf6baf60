import { chromium } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { findChrome } from '../../src/browser/cdp/find-chrome.js';
import { quoteText } from '../../src/selectors/quote.js';
import { click, expectPass, servePages, usePages } from '../support/pages.js';

const play = usePages();

const CONTROLS = [
  '<button>Plain <b>words</b></button>',
  '<button aria-label="Labelled">x</button>',
  '<button title="Titled"><svg width="9" height="9"></svg></button>',
  '<button><svg width="9" height="9"><title>Drawn</title></svg></button>',
  '<button><img width="9" height="9" alt="Pictured"></button>',
  '<button><span aria-hidden="true">7</span>Counted</button>',
  '<button><div>Two</div><div>blocks</div></button>',
  '<button>Shown<span hidden> not</span></button>',
  '<button class="generated"></button>',
  '<button class="prefixed">item</button>',
  '<i id="one" hidden>First</i><i id="two">second</i><button aria-labelledby="one two">x</button>',
  '<button aria-labelledby="tip">x</button><i id="tip" aria-hidden="true"><b style="display:none">Tooltip</b></i>',
  '<label for="outer">Outer</label><button id="outer">inner</button>',
  '<input type="button" value="Valued">',
  '<input type="submit">',
  '<input type="reset">',
  '<input type="image" alt="Image" width="9" height="9">',
  '<label>Wrapped <input></label>',
  '<label for="both">One</label><input id="both"><label for="both">more</label>',
  '<input title="Tip">',
  '<input placeholder="Hint">',
  '<div role="textbox" contenteditable aria-placeholder="Draft" style="height:20px"></div>',
  '<label><input type="checkbox"> Retry <span role="spinbutton" aria-valuenow="3">3</span> times</label>',
  '<a href="#"><span aria-label="Inner label">x</span></a>',
];

const PAGE = `<style>.generated::before { content: 'Generated' } .prefixed::before { content: 'New ' }</style>
  ${CONTROLS.map((control, at) => `<section id="at${at}">${control}</section>`).join('')}
  <script>const clicked = new Set(); onclick = ({ target }) => clicked.add(target.closest('section')?.id)</script>
  <p><button onclick="did(clicked.size)">Report</button>`;

async function controlsInChrome() {
  const site = await servePages(PAGE);
  const browser = await chromium.launch({ executablePath: findChrome() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.url);
  const { nodes } = await (await page.context().newCDPSession(page)).send('Accessibility.getFullAXTree');
  return nodes
    .filter(({ role }) => /^(button|link|textbox|checkbox)$/.test(role?.value))
    .map(({ role, name }) => ({ role: role.value, name: name.value.trim() }));
}

it("finds every control by the role and name that Chrome's accessibility tree gives it", async () => {
  const controls = (await controlsInChrome()).filter(({ name }) => name !== 'Report');
  expect(controls).toHaveLength(CONTROLS.length);
  const steps = controls.map(({ role, name }) => click(`${role}[name=${quoteText(name)}]`));
  expectPass(await play(PAGE, [...steps, click("button:text('Report')")]), [String(CONTROLS.length)]);
});
