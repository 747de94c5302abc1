import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { pipeline } from 'node:stream';

/**
 * The URL of a loopback proxy that adds the repository's token, which the conformance suite cannot send.
 * The other headers pass as written, since scenarios check what dibs makes of Host and Origin.
 */
export async function tokenProxyUrl(repository) {
  const target = await repository.httpUrl();
  const proxy = createServer((request, response) => {
    const forwarded = httpRequest(target, {
      method: request.method,
      path: request.url,
      headers: [...request.rawHeaders, 'Authorization', `Bearer ${repository.token}`],
      agent: false,
    });
    forwarded.on('response', (reply) => {
      response.writeHead(reply.statusCode, reply.rawHeaders).flushHeaders();
      pipeline(reply, response, () => {});
    });
    forwarded.on('error', () => response.destroy());
    response.on('close', () => forwarded.destroy());
    request.pipe(forwarded);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  repository.defer(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}${target.pathname}`;
}
