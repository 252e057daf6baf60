const ADDRESS = /\bhttps?:\/\/[^\s<>"'`)]+/gi;
const BARE_HOST =
  /(?<![\w@./:\\-])(?:localhost|\d{1,3}(?:\.\d{1,3}){3}(?=:\d)|(?:[a-z\d][a-z\d-]*\.)+[a-z]{2,})(?::\d{1,5})?(?![\w@-])/gi;
/** A bare name is as often a file, or a value to type, as a place. These words before it tell. */
const LEADS_TO_A_PLACE =
  /\b(?:(?:go(?:es)?|navigates?|browses?|log ?in|sign ?in|head|redirect(?:s|ed)?) (?:on)?to|opens?|visits?|loads?|on|at|url:?|site:?)\s+["'`<]?$/i;

/** The origins that a spec names: its http(s) addresses, and hosts as in "Go to example.com". */
export function originsIn(spec: string): string[] {
  const addresses = (spec.match(ADDRESS) ?? []).map((address) => address.replace(/[.,;:!?*\]]+$/, ''));
  const hosts = [...spec.matchAll(BARE_HOST)]
    .filter(
      ({ 0: host, index }) =>
        /^localhost|^www\.|:/i.test(host) || LEADS_TO_A_PLACE.test(spec.slice(Math.max(0, index - 30), index)),
    )
    .flatMap(([host]) => [`https://${host}`, `http://${host}`]);
  const urls = [...addresses, ...hosts].filter((address) => URL.canParse(address)).map((address) => new URL(address));
  return [...new Set(urls.map(({ origin }) => origin).filter((origin) => !origin.includes('*')))];
}
