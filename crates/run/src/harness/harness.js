// The harness for JavaScript, which runs a script many times in one Node. `mod.rs` has the messages.
// It keeps to what Node 12 has, since that is Ubuntu 22.04's.
'use strict';

const fs = require('fs');
const { createRequire } = require('module');
const { dirname } = require('path');
const { Readable, Writable } = require('stream');
const { inspect } = require('util');
const vm = require('vm');

const REFUSED = -2;
/** A source with one of these could leave something in Node, or sees when its input arrives. */
const RISKY = new RegExp([
    /\b(prototype|__proto__|global|globalThis|eval|Function|Reflect|import|setTimeout|setInterval|setImmediate|defineProperty|Object\.assign|freeze)\b/,
    /(?<!output:\s*)\bprocess\b(?!\.(stdin|stdout\.write|stderr\.write|exit|exitCode|argv)\b)/,
    /\b(console|process\.std\w+|fs|readline|[A-Z]\w*)\.\w+\s*([-+*|&?]*=[^=]|\+\+|--)|\bconsole\.(count|group|time)/,
    /\brequire\b(?!\(['"](node:)?(fs|readline)['"]\))|\b(openSync|createWriteStream)\b/,
].map(part => part.source).join('|'));

// Node cannot copy a descriptor, but it can open one again.
const [requests, replies] = [fs.openSync('/dev/stdin', 'r'), fs.openSync('/dev/stdout', 'a')];
const block = Buffer.alloc(1 << 16);
let waiting = Buffer.alloc(0);

/** Takes from the requests as many bytes as `count` says, once enough have come for it to say. */
function take(count) {
    while (!count()) {
        const length = fs.readSync(requests, block);
        if (!length) process.reallyExit(0);
        waiting = Buffer.concat([waiting, block.slice(0, length)]);
    }
    const bytes = waiting.slice(0, count());
    waiting = waiting.slice(bytes.length);
    return bytes;
}

const takeLine = () => take(() => waiting.indexOf('\n') + 1).toString().slice(0, -1);
const takeBytes = length => (length ? take(() => waiting.length >= length && length) : Buffer.alloc(0));

/** Makes a file with this `content` a standard stream. A new file takes the lowest number that is free. */
function refill(standard, content) {
    try {
        fs.closeSync(standard);
    } catch {
        // The script has closed it.
    }
    fs.openSync('.stream', 'wx+');
    fs.unlinkSync('.stream');
    fs.writeSync(standard, content, 0, content.length, 0);
}

const [isGuarded, inputName, answerName] = [takeLine(), takeLine(), takeLine()];
const [path, kind, probesPath] = process.argv.slice(2);
const probes = probesPath && require(probesPath);
/** The run that has had no reply yet. Its `status` is set once it has ended. */
let run;

/** Waits for a request, and lays its input where the script will look for it. */
function begin() {
    const [length, ...settings] = takeLine().split(' ').map(Number), input = takeBytes(length);
    refill(0, input);
    refill(1, Buffer.alloc(0));
    if (answerName && fs.existsSync(answerName)) fs.unlinkSync(answerName);
    if (inputName && inputName !== '/') fs.writeFileSync(inputName, input);
    process.argv = [process.argv[0], path, ...(inputName === '/' ? input.toString().split('\0').slice(0, -1) : [])];
    if (probes) probes.prepare(...settings);
    run = { input, errors: '' };
}

/** Only the first end counts, so nothing that is printed after `process.exit` does. */
function end(status) {
    if (run.status !== undefined) return;
    const output = Buffer.alloc(fs.fstatSync(1).size);
    fs.readSync(1, output, 0, output.length, 0);
    Object.assign(run, { status, output, said: Buffer.from(run.errors) });
}

function reply() {
    if (isGuarded && fs.readdirSync('.').length > 0) run.status = REFUSED;
    if (answerName) run.output = fs.existsSync(answerName) ? fs.readFileSync(answerName) : Buffer.alloc(0);
    const parts = [run.output, run.said, Buffer.from(probes ? probes.report() : '')];
    fs.writeFileSync(replies, Buffer.concat([Buffer.from(`reply ${run.status} ${parts.map(part => part.length).join(' ')}\n`), ...parts]));
}

/** The file at `path` starts the calls of a function, and loads the program itself. */
function serveCalls() {
    const answer = require(path)();
    for (;;) {
        begin();
        let text = '';
        answer(fs.readFileSync(0, 'ascii'), more => (text += more));
        Object.assign(run, { status: 0, output: Buffer.from(text), said: Buffer.alloc(0) });
        reply();
    }
}

function compiled(source) {
    try {
        return vm.compileFunction(source.replace(/^#!.*/, ''), ['exports', 'require', 'module', '__filename', '__dirname'], { filename: path });
    } catch {
        return undefined;
    }
}

/** A run of a script is over when Node has nothing left to do. */
function serveScript() {
    const source = fs.readFileSync(path, 'utf8'), script = compiled(source), globals = new Set(Object.keys(globalThis));
    const sink = write => new Writable({ write: (chunk, _, done) => done(void write(chunk)) });
    const stdout = sink(chunk => fs.writeFileSync(1, chunk)), stderr = sink(chunk => (run.errors += chunk));
    Object.defineProperties(process, {
        stdin: { get: () => run.stdin || (run.stdin = Object.assign(new Readable({ read() { this.push(fs.readFileSync(0)); this.push(null); } }), { fd: 0 })) },
        stdout: { value: Object.assign(stdout.setMaxListeners(0), { fd: 1 }) },
        stderr: { value: stderr },
    });
    process.exit = (code = process.exitCode) => {
        end((code || 0) & 255);
        throw new Error();
    };
    process.on('uncaughtException', error => {
        run.errors += `${inspect(error)}\n`;
        // The harness has frames and memory of its own.
        end(error instanceof RangeError ? REFUSED : 1);
    });
    const start = () => {
        if (!script || (isGuarded && RISKY.test(source))) return end(REFUSED);
        const module = { exports: {} }, own = Object.assign(createRequire(path), { main: module });
        script.call(module.exports, module.exports, own, module, path, dirname(path));
    };
    process.on('beforeExit', () => {
        if (run) {
            end((process.exitCode || 0) & 255);
            reply();
        }
        for (const name of Object.keys(globalThis)) if (!globals.has(name)) delete globalThis[name];
        process.exitCode = undefined;
        begin();
        setImmediate(start);
    });
}

(kind === 'calls' ? serveCalls : serveScript)();
