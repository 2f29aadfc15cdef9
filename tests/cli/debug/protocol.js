// `minphp --debug`, as an editor uses it. The script `run` starts this.
'use strict';
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { DebugClient } = require('@vscode/debugadapter-testsupport');

class Editor extends DebugClient {
  constructor(folder, options) {
    super(process.env.MINPHP, '--debug', 'minphp');
    this.defaultTimeout = 60000;
    this.folder = folder;
    this.printed = { stdout: '', stderr: '', console: '' };
    this.on('output', ({ body }) => (this.printed[body.category] += body.output));
    this.process = spawn(process.env.MINPHP, ['--debug', ...options], { cwd: folder });
    this.exit = once(this.process, 'exit');
    this.connect(this.process.stdout, this.process.stdin);
  }

  file(name = 'main.php') {
    return path.join(this.folder, name);
  }

  async ask(command, args) {
    return (await this.send(command, args)).body;
  }

  // Sends a request, and gives the body of the event that follows.
  async until(event, command, args = { threadId: 1 }) {
    const [{ body }] = await Promise.all([this.waitForEvent(event), this.send(command, args)]);
    return body;
  }

  async prepare(launch = {}) {
    await Promise.all([this.waitForEvent('initialized'), this.initializeRequest()]);
    await this.launchRequest({ program: this.file(), ...launch });
  }

  async breakAt(breakpoints, name) {
    return (await this.ask('setBreakpoints', { source: { path: this.file(name) }, breakpoints })).breakpoints;
  }

  async stack(threadId = 1) {
    return (await this.ask('stackTrace', { threadId })).stackFrames;
  }

  async where(threadId) {
    return (await this.stack(threadId)).map((frame) => `${frame.name}:${frame.line}`).join(' ');
  }

  async variables(variablesReference, page = {}) {
    return (await this.ask('variables', { variablesReference, ...page })).variables;
  }
}

// Each test gets a folder with these files, and an adapter that runs in it.
function scenario(name, files, body, options = []) {
  test(name, { timeout: 120000 }, async () => {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'minphp-debug-')));
    for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), text);
    const editor = new Editor(folder, options);
    try {
      await body(editor);
      await editor.disconnectRequest();
      assert.deepEqual(await editor.exit, [0, null]);
    } finally {
      editor.process.kill();
      fs.rmSync(folder, { recursive: true });
    }
  });
}

const shop = {
  'main.php': `<?php
require __DIR__ . '/prices.php';
$items = range(1, 20000);
$sum = total([3, 4]);
echo "sum $sum\\n";`,
  'prices.php': `<?php
function total(array $prices): int {
    // adds them up

    $sum = 0;
    foreach ($prices as $price) {
        $sum += $price;
    }
    return $sum;
}`,
};

scenario("the client's own sequence hits a breakpoint", shop, async (editor) => {
  const place = { path: editor.file(), line: 4 };
  await editor.hitBreakpoint({ program: editor.file() }, { ...place, verified: false }, place);
});

scenario('a breakpoint in a file that is loaded later moves to its code', shop, async (editor) => {
  await editor.prepare();
  const [pending] = await editor.breakAt([{ line: 3 }], 'prices.php');
  assert.equal(pending.verified, false);
  const moved = editor.waitForEvent('breakpoint');
  const stop = await editor.until('stopped', 'configurationDone');
  assert.deepEqual((await moved).body.breakpoint, { id: pending.id, line: 5, verified: true });
  assert.deepEqual(stop.hitBreakpointIds, [pending.id]);
  assert.equal(await editor.where(), 'total:5 {main}:4');
  assert.equal((await editor.stack())[0].source.path, editor.file('prices.php'));
  const answers = await editor.breakAt([{ line: 3 }, { line: 99 }, { line: 7, hitCondition: 'often' }], 'prices.php');
  assert.deepEqual(answers.map((each) => each.verified), [true, false, false]);
  assert.equal(answers[0].id, pending.id);
});

scenario('steps go in, over and out', shop, async (editor) => {
  await editor.prepare({ stopOnEntry: true });
  assert.equal((await editor.until('stopped', 'configurationDone')).reason, 'entry');
  const places = [];
  for (const command of ['next', 'next', 'stepIn', 'next', 'next', 'stepOut']) {
    assert.equal((await editor.until('stopped', command)).reason, 'step');
    places.push((await editor.stack())[0].line);
  }
  assert.deepEqual(places, [3, 4, 5, 6, 7, 5]);
  assert.equal((await editor.until('exited', 'continue')).exitCode, 0);
  assert.equal(editor.printed.stdout, 'sum 7\n');
});

scenario('variables are listed in pages, set and evaluated', shop, async (editor) => {
  await editor.prepare();
  await editor.breakAt([{ line: 7, condition: '$price == 4' }], 'prices.php');
  await editor.until('stopped', 'configurationDone');
  const [inner, outer] = await editor.stack();
  const { scopes } = await editor.ask('scopes', { frameId: inner.id });
  assert.deepEqual(scopes.map((scope) => scope.name), ['Locals', 'Globals']);
  const locals = await editor.variables(scopes[0].variablesReference);
  assert.deepEqual(locals.map((each) => `${each.name}=${each.value}`), ['$prices=array(2)', '$sum=3', '$price=4']);

  const items = await editor.ask('evaluate', { frameId: outer.id, expression: '$items' });
  assert.equal(items.indexedVariables, 20000);
  const page = await editor.variables(items.variablesReference, { filter: 'indexed', start: 15000, count: 2 });
  assert.deepEqual(page.map((each) => each.value), ['15001', '15002']);
  assert.deepEqual(await editor.variables(items.variablesReference, { filter: 'named' }), []);
  assert.equal((await editor.variables(items.variablesReference)).at(-1).value, 'only 10000 are shown');

  await assert.rejects(editor.ask('evaluate', { expression: 'nothing()' }), /Error: Call to undefined function nothing/);
  // More than a pipe holds.
  await editor.ask('evaluate', { expression: 'echo str_repeat("é", 100000);' });
  assert.equal(editor.printed.stdout, 'é'.repeat(100000));
  await editor.ask('setVariable', { variablesReference: scopes[0].variablesReference, name: '$sum', value: '$sum * 10' });
  await editor.until('terminated', 'continue');
  assert.ok(editor.printed.stdout.endsWith('ésum 34\n'));
});

scenario('hit counts, log points and function breakpoints', shop, async (editor) => {
  await editor.prepare();
  await editor.breakAt([{ line: 7, hitCondition: '2', logMessage: 'price {$price}' }], 'prices.php');
  await editor.setFunctionBreakpointsRequest({ breakpoints: [{ name: 'total' }] });
  await editor.until('stopped', 'configurationDone');
  assert.equal(await editor.where(), 'total:5 {main}:4');
  await editor.until('terminated', 'continue');
  assert.equal(editor.printed.console, 'price 4\n');
});

const failing = { 'main.php': '<?php\ntry { throw new Error("a"); } catch (Error) {}\nthrow new DomainException("b");' };

scenario('an uncaught exception stops, and then ends the script', failing, async (editor) => {
  await editor.prepare();
  await editor.setExceptionBreakpointsRequest({ filters: ['uncaught'] });
  assert.equal((await editor.until('stopped', 'configurationDone')).text, 'DomainException: b');
  assert.equal((await editor.ask('exceptionInfo', { threadId: 1 })).exceptionId, 'DomainException');
  assert.equal((await editor.until('exited', 'continue')).exitCode, 255);
  assert.match(editor.printed.stdout, /Uncaught DomainException: b/);
});

scenario('noDebug stops nowhere', failing, async (editor) => {
  await editor.prepare({ noDebug: true });
  await editor.setExceptionBreakpointsRequest({ filters: ['all'] });
  assert.equal((await editor.until('exited', 'configurationDone')).exitCode, 255);
});

const busy = {
  'main.php': `<?php
function numbers() { yield 1; }
$numbers = numbers(); $numbers->current();
go(function () { Co::sleep(1000); });
go(function () { fwrite(STDERR, "busy"); while (true); });`,
};

scenario('a pause shows every coroutine and generator, and leaving ends the script', busy, async (editor) => {
  await editor.prepare();
  await editor.until('output', 'configurationDone');
  await assert.rejects(editor.stack(), /The script is not stopped/);
  const announced = editor.waitForEvent('thread');
  const stop = await editor.until('stopped', 'pause');
  assert.equal((await announced).body.threadId, stop.threadId);
  const { threads } = await editor.ask('threads');
  assert.deepEqual(threads.map((thread) => thread.name.split(' (')[0]), [
    'main script', 'coroutine 1', 'coroutine 2', 'generator #1 numbers']);
  assert.equal(stop.threadId, threads[2].id);
  assert.match(await editor.where(threads[1].id), /sleep:0 .*:4$/);
  assert.equal(await editor.where(threads[3].id), 'numbers:2');
  await editor.continueRequest({ threadId: stop.threadId });
});

const noisy = {
  'main.php': `<?php
echo "Content-Length: 2\\r\\n\\r\\n{}", json_encode([fgets(STDIN), $argv[1], getenv('COLOUR'), basename(getcwd())]);
fwrite(STDOUT, "\\xff");
system('cat; echo child; echo problem >&2');
exit(3);`,
};

scenario("the script's streams stay apart from the protocol", noisy, async (editor) => {
  fs.mkdirSync(editor.file('inner'));
  await editor.prepare({ program: '../main.php', cwd: editor.file('inner'), args: ['one'], env: { COLOUR: 'red' } });
  assert.equal((await editor.until('exited', 'configurationDone')).exitCode, 3);
  assert.equal(editor.printed.stdout, 'Content-Length: 2\r\n\r\n{}[false,"one","red","inner"]\ufffdchild\n');
  assert.equal(editor.printed.stderr, 'problem\n');
});

scenario('the command line can name the script', { 'main.php': '<?php echo $argv[1];' }, async (editor) => {
  await editor.initializeRequest();
  await assert.rejects(editor.launchRequest({ program: 'missing.php' }), /Could not open input file: missing.php/);
  await editor.launchRequest({});
  await editor.until('terminated', 'configurationDone');
  assert.equal(editor.printed.stdout, 'given');
}, ['main.php', 'given']);

scenario('a client may count lines from 0', shop, async (editor) => {
  await editor.initializeRequest({ adapterID: 'minphp', linesStartAt1: false });
  await editor.launchRequest({ program: editor.file() });
  await editor.breakAt([{ line: 3 }]);
  await editor.until('stopped', 'configurationDone');
  assert.equal(await editor.where(), '{main}:3');
  assert.equal((await editor.ask('evaluate', { expression: '[isset($items), isset($sum)] === [true, false]' })).result, 'true');
});

test('input that cannot be read ends the adapter with a message', () => {
  for (const [input, message] of [['Content-Length: 5000000\r\n\r\n', /longer than the limit/], ['Content-Length: 9\r\n\r\n{', /middle/]]) {
    const result = spawnSync(process.env.MINPHP, ['--debug'], { input, encoding: 'utf8' });
    assert.equal(result.status, 1);
    assert.match(result.stdout, message);
    assert.match(result.stderr, message);
  }
});
