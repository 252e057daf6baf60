/** @import { Page } from '@playwright/test' */
/** @import { Query } from '../../../../injected/protocol.js' */
/** @import { SiteProfile } from '../../../../workflow/site-profile.js' */
import { chooseOption, filterOptions, typeInto } from './fields.js';
import { ignoreNavigation, PageLink } from './page-link.js';
import { Traffic } from './traffic.js';

/**
 * @typedef {object} Site
 * @property {string} [baseUrl]
 * @property {SiteProfile} profile
 * @property {Record<string, string[]>} secrets The variables that set each `{name}`, the strongest first.
 * @property {number} timeoutMs
 */

/**
 * @typedef {object} Step
 * @property {string} [context]
 * @property {string} [waitFor]
 * @property {number} [timeoutMs]
 * @property {string[]} [names] Texts that must not match within a longer name.
 * @property {'accept' | 'dismiss'} [dialog]
 * @property {boolean} [hidden]
 * @property {string} [text]
 * @property {string} [value]
 */

/** A method for each action of a workflow. In any text, `{name}` is a secret or what `extract` stored. */
export class ConsolePage {
  /** @type {Record<string, string>} */
  values = {};
  /** @type {Step} */
  step = {};
  stepCount = 0;

  /** @param {Page} page @param {Site} site */
  constructor(page, site) {
    this.site = site;
    for (const [name, variables] of Object.entries(site.secrets)) {
      this.values[name] = variables.map((variable) => process.env[variable]).find(Boolean) ?? '';
      if (!this.values[name]) throw new Error(`This test needs the secret "${name}". Set ${variables[0]}.`);
    }
    const { reads, origins: _origins, polls = [], ...profile } = site.profile;
    const consoleOrigin = site.baseUrl && new URL(site.baseUrl).origin;
    const isConsole = (/** @type {string} */ origin) => origin === consoleOrigin || page.url().startsWith(`${origin}/`);
    const settings = {
      profile,
      consoleOrigin,
      secrets: Object.values(this.values),
      watchedRows: [],
      loginStops: false,
      run: 1,
    };
    this.link = new PageLink(page, new Traffic(page.context(), [...reads, ...polls], isConsole), settings);
    page.context().on('dialog', (dialog) => {
      const isQuestion = ['confirm', 'prompt'].includes(dialog.type());
      if (isQuestion && !this.step.dialog)
        this.link.pendingError = `The page asked "${dialog.message()}", unannounced.`;
      return !isQuestion || this.step.dialog === 'accept' ? dialog.accept(dialog.defaultValue()) : dialog.dismiss();
    });
  }

  /** @param {Page} page @param {Site} site @param {string} pageScript */
  static async open(page, site, pageScript) {
    await page.context().addInitScript(pageScript);
    await page.goto('about:blank');
    return new ConsolePage(page, site);
  }

  /** @param {string} url @param {Step} [step] */
  navigate(url, step) {
    return this.run(undefined, step, async () => {
      await this.finish();
      const address = (url.startsWith('/') ? this.site.baseUrl : '') + this.text(url, encodeURIComponent);
      this.link.traffic.hadInput = false;
      const response = await this.link.page.goto(address, {
        waitUntil: 'domcontentloaded',
        timeout: this.link.timeoutMs,
      });
      if (response && response.status() >= 500) throw new Error(`${url} answered ${response.status()}`);
    });
  }

  /** @param {string} selector @param {Step} [step] */
  click(selector, step) {
    return this.run(selector, step, async (query) => {
      await this.link.click(() => this.link.locate(query, { kind: 'click' }));
      if (step?.dialog) await this.link.settle();
    });
  }

  /** @param {string} selector @param {string} value @param {Step} [step] */
  fill(selector, value, step) {
    return this.run(selector, step, (query) => typeInto(this.link, query, this.text(value), true));
  }

  /** @param {string} selector @param {string[]} values @param {Step} [step] */
  fillList(selector, values, step) {
    return this.run(selector, step, async (query) => {
      for (const value of values) {
        const field = await typeInto(this.link, query, this.text(value), false);
        const find = () =>
          this.link.retry(selector, async (wait) => [field, await this.link.ask(field, 'beforeEnter', wait)]);
        await this.link.input(find, () => this.link.page.keyboard.press('Enter'));
      }
    });
  }

  /** @param {string} selector @param {string} option @param {Step} [step] */
  select(selector, option, step) {
    const { link } = this;
    return this.run(selector, step, async (query) => {
      const value = this.text(option);
      const control = await link.click(() => link.locate(query, { kind: 'open', value }));
      if (control.point || control.open) return chooseOption(this.link, control, value, false);
      if (!control.entry) return;
      if (control.entry === 'arrow') await link.page.keyboard.press('ArrowDown');
      const problem = await link
        .ask(control, control.entry === 'arrow' ? 'afterInput' : 'commitChoice')
        .then((result) => result.problem ?? link.ask(control, 'confirmNativeChoice'))
        .catch(ignoreNavigation);
      if (problem) throw new Error(`${selector}: ${problem.found}`);
    });
  }

  /** @param {string} selector @param {string} label @param {Step} [step] */
  selectLabel(selector, label, step) {
    return this.run(selector, step, async (query) => {
      const [, key = this.text(label), value] = /^(.+?)\s*=\s*(.+)$/s.exec(this.text(label)) ?? [];
      const field = await typeInto(this.link, query, key, false);
      await chooseOption(this.link, field, key, true);
      if (value === undefined) return;
      await this.link.settle();
      if (!(await filterOptions(this.link, field, value, true)))
        throw new Error(`No field for the value of "${key}" took the focus.`);
      await chooseOption(this.link, field, value, true);
    });
  }

  /** @param {string} selector @param {boolean} checked @param {Step} [step] */
  setChecked(selector, checked, step) {
    const { link } = this;
    return this.run(selector, step, async (query) => {
      const toggle = await link.click(() => link.locate(query, { kind: 'toggle', checked }));
      const goal = /** @type {const} */ ({ kind: 'toggled', checked });
      if (toggle.point)
        await link.retry(selector, async (wait) => [
          toggle,
          await link.ask(toggle, 'waitForElement', query, goal, wait),
        ]);
    });
  }

  /** @param {string} selector @param {Step} [step] */
  hover(selector, step) {
    return this.run(selector, step, async (query) => {
      const { frame, point } = await this.link.locate(query, { kind: 'hover' });
      const spot = point && (await this.link.inTab(frame, point));
      if (spot) await this.link.page.mouse.move(spot.x, spot.y);
    });
  }

  /** @param {string} selector @param {Step} [step] */
  scroll(selector, step) {
    return this.run(selector, step, (query) => this.link.locate(query, { kind: 'scroll' }));
  }

  /** @param {string} key @param {string} [selector] @param {Step} [step] */
  press(key, selector, step) {
    const { link } = this;
    const onPage = () =>
      link.retry(key, async (wait) => {
        const world = await link.world();
        return [world, await link.ask(world, 'beforeKey', { ...wait, awaited: link.awaited })];
      });
    return this.run(selector, step, (query) =>
      link.input(selector ? () => link.locate(query, { kind: 'focus' }) : onPage, () => link.page.keyboard.press(key)),
    );
  }

  /** @param {string} selector @param {string[]} files @param {Step} [step] */
  upload(selector, files, step) {
    return this.run(selector, step, async (query) => {
      const { script } = await this.link.locate(query, { kind: 'upload' });
      this.link.traffic.hadInput = true;
      await (await script.evaluateHandle((api) => api.uploadField())).asElement()?.setInputFiles(files);
    });
  }

  /** @param {string} selector @param {string} name @param {Step} [step] */
  extract(selector, name, step) {
    return this.run(selector, step, async (query) => {
      this.values[name] = (await this.link.locate(query, { kind: 'read' })).text ?? '';
    });
  }

  /** @param {string} selector @param {Step} [step] */
  wait(selector, step) {
    return this.run(selector, step, (query) => this.link.locate(query, { kind: step?.hidden ? 'gone' : 'see' }));
  }

  /** @param {number} durationMs @param {Step} [step] */
  pause(durationMs, step) {
    return this.run(undefined, step, () => this.link.page.waitForTimeout(durationMs));
  }

  /** @param {string} path @param {Step} [step] */
  screenshot(path, step) {
    const { page } = this.link;
    return this.run(undefined, step, () => page.screenshot({ path, mask: [page.locator('input, textarea')] }));
  }

  /** Resolves with true, or rejects with what the page showed. @param {string} selector @param {Step} [step] */
  async assert(selector, step = {}) {
    const [wanted, value] = [step.text, step.value].map((text) => text && this.text(text));
    const hasParameter = wanted !== step.text || (step.names ?? []).includes(wanted ?? '');
    const text = wanted === undefined ? undefined : { value: wanted, hasParameter };
    await this.run(selector, step, (query) =>
      this.link.locate(query, step.hidden ? { kind: 'gone' } : { kind: 'expect', text, value }),
    );
    return true;
  }

  async assertListPage() {
    await this.link.retry('the list', async (wait) => {
      const world = await this.link.world();
      return [world, await this.link.ask(world, 'waitForListPage', wait)];
    });
    return true;
  }

  /** Watches the page until it has done all that the last input began, since leaving it would cut that short. */
  async finish() {
    if (this.link.traffic.hadInput) await this.link.settle();
    await this.check();
  }

  /** @param {string | undefined} selector @param {Step | undefined} step @param {(query: Query) => Promise<unknown>} act */
  async run(selector, step = {}, act) {
    const { link } = this;
    this.step = step;
    link.timeoutMs = step.timeoutMs ?? this.site.timeoutMs;
    const awaited = step.waitFor === undefined ? undefined : await this.parse(step.waitFor);
    link.awaited = awaited && { selector: awaited.selector, step: ++this.stepCount };
    await act(await this.parse(selector ?? 'body', step.context));
    if (awaited) await link.locate(awaited, { kind: 'see', afterStep: this.stepCount });
    await this.check();
  }

  /** Every write is answered and accepted, and the page shows none of its errors. */
  async check() {
    const { link } = this;
    if (link.traffic.writes.length > 0) {
      await link.until(() => !link.traffic.isWriting);
      await link.settle();
      await link.until(() => !link.traffic.isWriting);
    }
    const problem =
      link.pendingError ??
      link.traffic.findRefusal() ??
      (await link.askPage((world) => link.ask(world, 'check')))?.found;
    if (problem) throw link.failure(problem);
  }

  /** @param {string} selector @param {string} [context] @returns {Promise<Query>} */
  parse(selector, context) {
    const used = Object.entries(this.values).filter(([name]) => `${selector}${context}`.includes(`{${name}}`));
    const args = [selector, context, Object.fromEntries(used), this.step.names ?? []];
    return this.link.askPage(({ script }) => script.evaluate((api, given) => api.parse(...given), args));
  }

  /** @param {string} template @param {(value: string) => string} encode */
  text(template, encode = String) {
    return template.replace(
      /\{(\{[A-Za-z_][\w.-]*\})\}|\{([A-Za-z_][\w-]*)\}/g,
      (all, literal, name) => literal ?? (Object.hasOwn(this.values, name) ? encode(this.values[name] ?? '') : all),
    );
  }
}
