/** Put there by Node. */
declare const catwalkReport: ((news: 'download') => void) | undefined;

/** A link with `download` makes no request that Node can see, so Node is told that a file is on its way. */
export function reportDownloads(): void {
  const { navigation } = globalThis as { navigation?: EventTarget };
  navigation?.addEventListener('navigate', (event) => {
    const isDownload = 'downloadRequest' in event && event.downloadRequest !== null;
    if (isDownload && typeof catwalkReport === 'function') catwalkReport('download');
  });
}
