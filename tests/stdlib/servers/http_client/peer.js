// Node's HTTP server as a peer. It prints its port, and ends with its standard input. With a certificate's name as its
// argument, it speaks TLS.
const fs = require('fs');
const { WebSocketServer } = require('ws');

const routes = {
  async '/describe'(request, response) {
    const parts = [];
    for await (const part of request) parts.push(part);
    const { host, ...headers } = request.headers;
    let body = Buffer.concat(parts);
    if (/^multipart/.test(headers['content-type'])) {
      const form = await new Response(body, { headers: { 'content-type': headers['content-type'] } }).formData();
      body = [];
      for (const [name, value] of form) {
        body.push(value.name ? `${name}: ${value.name} ${value.type} ${value.size} ${(await value.text()).slice(0, 9)}` : `${name}=${value}`);
      }
      delete headers['content-type'];
      delete headers['content-length'];
    }
    response.end(`${request.method} ${request.url} ${JSON.stringify(headers)} ${body}`);
  },
  '/echo': (request, response) => request.pipe(response),
  '/port': (request, response) => response.end(`${request.socket.remotePort}`),
  '/chunks'(request, response) {
    response.writeHead(201, { 'X-Twice': ['a', 'b'], 'Set-Cookie': ['token=a%20b=+; Path=/', 'old=; Max-Age=0'] });
    response.write('first ');
    setTimeout(() => response.end('second'), 5);
  },
  '/file'(request, response) {
    const from = Number(/\d+/.exec(request.headers.range ?? '0')[0]);
    if (from > 0) response.writeHead(206, { 'Content-Range': `bytes ${from}-9/10` });
    response.end('0123456789'.slice(from));
  },
};

function route(request, response) {
  const handler = routes[request.url.split('?')[0]];
  handler ? handler(request, response) : response.writeHead(404).end('missing');
}

const name = process.argv[2];
const server = name
  ? require('https').createServer({ cert: fs.readFileSync(`${name}.pem`), key: fs.readFileSync(`${name}.key`) }, route)
  : require('http').createServer(route);
server.keepAliveTimeout = 120000;

new WebSocketServer({ server, path: '/socket' }).on('connection', socket => {
  socket.send('welcome');
  socket.on('pong', data => socket.send(`pong ${data}`));
  socket.on('message', (data, isBinary) => {
    const text = isBinary ? '' : data.toString();
    if (text === 'ping me') return socket.ping('now');
    if (text === 'leave') return socket.close(4000, 'as asked');
    if (text === 'vanish') return socket.terminate();
    if (text === 'fragments') socket.send('two ', { fin: false });
    socket.send(data, { binary: isBinary });
  });
});

server.listen(0, '127.0.0.1', () => console.log(server.address().port));
process.stdin.on('end', () => process.exit()).resume();
