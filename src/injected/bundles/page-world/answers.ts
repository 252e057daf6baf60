// Chrome shows the body of an answer only once the page has read it, and a 200 may say no in its body. So a copy of the
// answer to every write is read.

const { apply } = Reflect;
const ignore = (): void => {};

function readCopy(response: Response): Response {
  const isEndlessOrLarge = /stream|grpc|zip|^(image|video|audio)/.test(response.headers.get('content-type') ?? '');
  if (!isEndlessOrLarge && !response.bodyUsed) response.clone().arrayBuffer().catch(ignore);
  return response;
}

window.fetch = new Proxy(fetch, {
  apply(native, self, args: Parameters<typeof fetch>): Promise<Response> {
    const answer: Promise<Response> = apply(native, self, args);
    const method = args[1]?.method ?? (args[0] as Request | undefined)?.method ?? 'GET';
    return /^get$/i.test(method) ? answer : answer.then(readCopy);
  },
});
