import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { cli, hushflow, scratch } from '../support/command.ts';
import { startStudio } from './start.ts';

const NET = 'place a init 1; trans t in a;\n';

/** Serves the folder `open`, which has neighbours. */
async function serve(files = {}, path = 'open') {
  const folder = scratch({ 'open/net.tpn': NET, 'outside.tpn': NET, 'open-too/net.tpn': NET, ...files });
  const { address, stop } = await startStudio(join(folder, path));
  onTestFinished(stop);
  const { hostname, port, pathname } = new URL(address);
  // Unlike fetch, this sends a path and its headers as they are written.
  const ask = async (target, { body, prefix = pathname, ...options } = {}) => {
    const [response] = await once(request({ hostname, port, path: prefix + target, ...options }).end(body), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  const put = (target, body, version) =>
    ask(`files/${target}`, { method: 'PUT', body, headers: version ? { 'if-match': version } : {} });
  return { folder, address, port, ask, put };
}

test('the page is served on loopback, only under its token and only to itself', async () => {
  const { address, port, ask } = await serve();
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{36}\/$/);
  expect((await ask('')).body).toContain('<title>Hushflow studio</title>');
  expect((await ask('', { headers: { origin: `http://127.0.0.1:${port}` } })).status).toBe(200);
  const refused = [
    { prefix: '/' },
    { prefix: `/${'0'.repeat(36)}/` },
    { headers: { host: `studio.example:${port}` } },
    { headers: { origin: 'http://studio.example' } },
    { headers: { origin: 'null' } },
  ];
  for (const options of refused) expect((await ask('files/net.tpn', options)).status).toBe(403);
  expect((await ask('..%2Fcommand.js')).status).toBe(404);
  expect((await ask('%E0')).status).toBe(400);
});

test('decisions and forms are listed and read, but not written', async () => {
  const { folder, ask, put } = await serve({ 'open/deep/risk.dmn': '<definitions/>', 'open/notes.txt': 'private' });
  symlinkSync(join(folder, 'open/notes.txt'), join(folder, 'open/notes.form'));
  expect(JSON.parse((await ask('neighbours.json')).body)).toEqual(['net.tpn', 'deep/risk.dmn']);
  expect((await ask('files/deep/risk.dmn')).body).toBe('<definitions/>');
  expect([(await ask('files/notes.form')).status, (await put('new.dmn', '<definitions/>')).status]).toEqual([403, 403]);
});

test.each(['risk.dmn11.xml', 'forms/review.html'])('%s is given as plain text, and not written', async (path) => {
  const { ask, put } = await serve({ [`open/${path}`]: '<form/>' });
  expect(JSON.parse((await ask('neighbours.json')).body)).toContain(path);
  expect(await ask(`files/${path}`)).toMatchObject({
    body: '<form/>',
    headers: { 'content-type': 'text/plain; charset=utf-8' },
  });
  expect((await put(path, '<pnml/>')).status).toBe(403);
});

test('only models and specs under the folder are listed, read or written', async () => {
  const { folder, ask, put } = await serve({
    'open/notes.txt': 'private',
    'open/settings.xml': '<settings/>',
    'open/deep/net.xml': '<pnml><net id="n"><place id="p"/></net></pnml>',
  });
  symlinkSync(join(folder, 'outside.tpn'), join(folder, 'open/away.tpn'));
  symlinkSync(join(folder, 'missing.tpn'), join(folder, 'open/dangling.tpn'));
  symlinkSync(join(folder, 'open-too'), join(folder, 'open/elsewhere'));
  symlinkSync(join(folder, 'open/notes.txt'), join(folder, 'open/notes.tpn'));
  expect(JSON.parse((await ask('models.json')).body)).toEqual(['deep/net.xml', 'net.tpn']);
  expect((await ask('files/net.tpn')).body).toBe(NET);
  expect((await ask('files/net.security.yaml')).status).toBe(204);
  const others = [
    'notes.txt',
    'notes.tpn',
    'settings.xml',
    'away.tpn',
    'dangling.tpn',
    'elsewhere/new.tpn',
    'a%00.tpn',
  ];
  for (const path of [...others, '..%2Foutside.tpn', '..%2Fopen-too%2Fnet.tpn']) {
    expect([path, (await ask(`files/${path}`)).status, (await put(path, NET)).status]).toEqual([path, 403, 403]);
  }
  expect((await put('script.sh', 'true')).status).toBe(403);
  expect((await put('new.xml', '<settings/>')).status).toBe(403);
  expect(existsSync(join(folder, 'missing.tpn'))).toBe(false);
});

test('an ontology is read only for the spec that names it, and never written', async () => {
  const { ask, put } = await serve({
    'open/net.security.yaml': 'ontology: { files: [terms.ttl] }',
    'open/terms.ttl': 'terms',
    'open/other.ttl': 'other',
  });
  expect((await ask('files/terms.ttl?spec=net.security.yaml')).body).toBe('terms');
  expect((await ask('files/terms.ttl')).status).toBe(403);
  expect((await ask('files/other.ttl?spec=net.security.yaml')).status).toBe(403);
  expect((await put('terms.ttl?spec=net.security.yaml', '')).status).toBe(403);
});

test('a shared spec above the folder is named, but neither read nor written', async () => {
  const { ask, put } = await serve({ 'hushflow.security.yaml': 'soundness: true' });
  expect(JSON.parse((await ask('folder.json')).body).outerSpec).toBe('../hushflow.security.yaml');
  expect((await ask('files/..%2Fhushflow.security.yaml')).status).toBe(403);
  expect((await put('..%2Fhushflow.security.yaml', '')).status).toBe(403);
});

test('a write succeeds only over the version that was read', async () => {
  const { folder, ask, put } = await serve();
  const file = join(folder, 'open/net.tpn');
  const { etag } = (await ask('files/net.tpn')).headers;
  expect((await put('net.tpn', 'blind')).status).toBe(412);
  const rivals = await Promise.all([put('net.tpn', 'one', etag), put('net.tpn', 'two', etag)]);
  expect(rivals.map(({ status }) => status).toSorted()).toEqual([204, 412]);
  writeFileSync(file, 'theirs');
  expect((await put('net.tpn', 'mine', rivals.find(({ status }) => status === 204).headers.etag)).status).toBe(412);
  expect(readFileSync(file, 'utf8')).toBe('theirs');
  expect((await put('net.security.yaml', 'labels: {}')).status).toBe(204);
  expect(readdirSync(join(folder, 'open')).toSorted()).toEqual(['net.security.yaml', 'net.tpn']);
});

test('a file is opened with its folder, and a wrong path or a busy port is explained', async () => {
  const { folder, port, ask } = await serve({ 'notes.txt': '' }, 'open/net.tpn');
  expect(JSON.parse((await ask('folder.json')).body)).toMatchObject({ name: 'open', first: 'net.tpn' });
  const start = (...args) => hushflow(['studio', '--no-open', ...args], folder);
  expect(start('gone.bpmn')).toMatchObject({ status: 2, stderr: expect.stringContaining('no file gone.bpmn') });
  expect(start('notes.txt')).toMatchObject({ status: 2, stderr: expect.stringContaining('no model') });
  expect(start('--port', port)).toMatchObject({ status: 2, stderr: expect.stringContaining('--port 0') });
  expect(start('--port', 'x').status).toBe(2);
});

test.runIf(process.platform === 'linux')('the browser is started with the address', async () => {
  const folder = scratch({ browser: '#!/bin/sh\necho "$1" > "$0.opened"\n' });
  const browser = join(folder, 'browser');
  chmodSync(browser, 0o755);
  const server = spawn(process.execPath, [cli, 'studio', '--port', '0'], {
    env: { PATH: process.env.PATH, BROWSER: browser },
  });
  onTestFinished(() => void server.kill());
  const [address] = /http:\S+/.exec(await once(server.stdout, 'data'));
  await expect.poll(() => readFileSync(`${browser}.opened`, 'utf8').trim(), { timeout: 10_000 }).toBe(address);
});

test.runIf(process.platform === 'linux')('a short write is refused, and the old file stays', async () => {
  const folder = scratch({ 'net.tpn': NET });
  const script = `ulimit -f 1; exec "${process.execPath}" "${cli}" studio . --port 0 --no-open`;
  const server = spawn('sh', ['-c', script], { cwd: folder });
  onTestFinished(() => void server.kill());
  const file = `${/http:\S+/.exec((await once(server.stdout, 'data'))[0])[0]}files/net.tpn`;
  const headers = { 'if-match': (await fetch(file)).headers.get('etag') };
  const response = await fetch(file, { method: 'PUT', headers, body: NET + '-- remark\n'.repeat(500) });
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining('cannot be written')]);
  expect([readdirSync(folder), readFileSync(join(folder, 'net.tpn'), 'utf8')]).toEqual([['net.tpn'], NET]);
});
