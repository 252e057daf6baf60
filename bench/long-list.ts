// Reads a list of 3,000 rows and one of 30,000. Time and memory should grow no faster than the list.
// Run with: npx tsx bench/long-list.ts

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { AnswerTo } from '../src/browser/browser-tool.js';
import { CdpBrowserTool } from '../src/runner/public.js';

/** A virtual list, which draws 200 rows at a time. */
const pageOf = (count: number): string => `<!doctype html>
<div id="view" style="height:600px;overflow:auto;overflow-anchor:none" onscroll="draw()">
  <div id="track" style="box-sizing:border-box;height:${count * 20 + 20}px">
    <table style="border-spacing:0;font-size:12px"><thead><tr style="height:20px"><th>Name<th>State</thead><tbody id="rows"></tbody></table>
  </div>
</div>
<script>
  function draw() {
    const first = Math.floor(view.scrollTop / 20);
    track.style.paddingTop = first * 20 + 'px';
    const row = (_, at) => '<tr style="height:20px"><td>pool-' + (first + at) + '<td>up';
    rows.innerHTML = Array.from({ length: Math.min(200, ${count} - first) }, row).join('');
  }
  draw();
</script>`;

const server = createServer(({ url = '' }, response) => {
  response.writeHead(200, { 'content-type': 'text/html' }).end(pageOf(Number(url.slice(1))));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const tool = await CdpBrowserTool.launch();
try {
  for (const count of [3000, 30_000]) {
    await tool.execute({ action: 'goto', url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${count}` });
    const startedAt = performance.now();
    const { rows } = (await tool.execute({ action: 'read_rows', timeoutMs: 600_000 })) as AnswerTo<'read_rows'>;
    if (rows.length !== count) throw new Error(`read ${rows.length} of ${count} rows`);
    const [ms, peakMb] = [performance.now() - startedAt, process.resourceUsage().maxRSS / 1024].map(Math.round);
    console.log(`${count} rows: ${ms} ms, Node's peak memory ${peakMb} MB`);
  }
} finally {
  await tool.close();
  server.close().closeAllConnections();
}
