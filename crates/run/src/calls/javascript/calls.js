// The harness for JavaScript. `wire.rs` has the messages.
'use strict';

// It keeps to what Node 12 has, since that is Ubuntu 22.04's.
const { hasOwnProperty } = Object.prototype;
const { EventEmitter } = require('events');
const fs = require('fs');
const { createRequire } = require('module');
const { dirname } = require('path');
const { format, types } = require('util');
const vm = require('vm');

const MAX_VALUES = 1e6, MAX_DEPTH = 30, MAX_BYTES = 8 << 20, MAX_IDLE_USES = 100;
const exit = process.reallyExit.bind(process);

/** A dictionary is a plain object. For a program that treats one as a `Map`, it is that too. */
function dictionary(entries, isMapToo) {
    const kind = typeof (entries[0] || [])[0];
    if (kind === 'object') return new Map(entries);
    const object = Object.fromEntries(entries);
    const asMap = () => new Map(Object.entries(object).map(([key, value]) => [kind === 'number' ? +key : key, value]));
    const methods = {
        get: key => (hasOwnProperty.call(object, key) ? object[key] : undefined),
        has: key => hasOwnProperty.call(object, key),
        set: (key, value) => Object.assign(object, { [key]: value }),
        delete: key => hasOwnProperty.call(object, key) && delete object[key],
        clear: () => Object.keys(object).forEach(key => delete object[key]),
    };
    if (!isMapToo) return object;
    const parent = Object.defineProperty({}, 'size', { get: () => Object.keys(object).length });
    for (const name of ['keys', 'values', 'entries', 'forEach', Symbol.iterator]) {
        methods[name] = (...given) => asMap()[name](...given);
    }
    for (const name of Reflect.ownKeys(methods)) Object.defineProperty(parent, name, { value: methods[name], writable: true });
    return Object.setPrototypeOf(object, parent);
}

function read(words, isMapToo) {
    const word = words.next().value, body = word.slice(1);
    const many = item => Array.from({ length: +body }, item), next = () => read(words, isMapToo);
    switch (word[0]) {
        case 'i': return Number.isSafeInteger(+body) ? +body : BigInt(body);
        case 'd': return +body;
        case 's': return Buffer.from(body, 'hex').toString();
        case 'l': case 'u': return many(next);
        case 'e': return new Set(many(next));
        case 'm': return dictionary(many(() => [next(), next()]), isMapToo);
        default: return { n: null, t: true, f: false }[word[0]];
    }
}

const text = (tag, content) => tag + Buffer.from(content).toString('hex');

/** A value that has no end, or too many items, is replaced by a word that says so. */
function written(whole) {
    const words = [];
    let size = 0;
    function write(value, around) {
        if (value === undefined || value === null) return words.push('n');
        if (typeof value === 'boolean') return words.push(value ? 't' : 'f');
        if (typeof value === 'number') return words.push((Number.isSafeInteger(value) ? 'i' : 'd') + value);
        if (typeof value === 'bigint' || typeof value === 'string') {
            if ((size += String(value).length) > MAX_BYTES) throw 'too large';
            return words.push(typeof value === 'string' ? text('s', value) : `i${value}`);
        }
        const isList = Array.isArray(value) || types.isTypedArray(value);
        const tag = isList ? 'l' : types.isSet(value) ? 'e' : 'm';
        const kind = Object.prototype.toString.call(value).slice(8, -1);
        if (tag === 'm' && kind !== 'Object' && kind !== 'Map') return words.push(text('o', kind));
        if (around.includes(value)) throw `${kind} that holds itself`;
        const items = tag !== 'm' || kind === 'Map' ? value : Object.entries(value), count = items.length || items.size || 0;
        if (words.length + count > MAX_VALUES || around.length > MAX_DEPTH) throw 'too large';
        words.push(tag + count);
        around = [...around, value];
        for (const item of items) for (const part of tag === 'm' ? item : [item]) write(part, around);
    }
    try {
        write(whole, []);
    } catch (why) {
        return text('o', String(why));
    }
    return words.join(' ');
}

/** Finds `name` among the `names`, in snake_case or in camelCase. */
function spelt(name, names) {
    const plain = own => own[0] + own.replace(/_/g, '').toLowerCase();
    return names.includes(name) ? name : names.find(own => plain(own) === plain(name));
}

function membersOf(object) {
    const isOwn = object && object !== Object.prototype && object !== Function.prototype;
    return isOwn ? [...Object.getOwnPropertyNames(object), ...membersOf(Object.getPrototypeOf(object))] : [];
}

/** Gives a function that runs the file anew, and gives each function and class in it by its name. */
function loader(path, source) {
    // A module becomes a script, in which every line keeps its number.
    const script = source
        .replace(/^#!.*/, '')
        .replace(/^\s*export\s*(\{[^}]*\}|default\b(?=\s*(function|class)\s+\w)|(?=\s(?!default)))/gm, own => own.replace(/\S/g, ' '))
        .replace(/^export\s+default\b/gm, 'module.exports =')
        .replace(/^import\s+(?:\* as )?(\w+|\{[^}]*\})\s+from\s+(['"].*?['"])/gm, (_, names, from) => `const ${names.replace(/ as /g, ': ')} = require(${from})`)
        .replace(/import\.meta/g, '({})');
    // The names are handed out first, since the student's own test code may throw.
    const opening = `${/^\s*['"]use strict/m.test(source) ? '"use strict";' : ''}arguments[5](function () { return eval(arguments[0]); });`;
    const run = vm.compileFunction(opening + script, ['exports', 'require', 'module', '__filename', '__dirname'], { filename: path });
    const words = [...new Set(source.match(/(?<=\b(?:function\*?|class|const|let|var)\s+)[\p{L}_$][\p{L}\d_$]*|^\w+(?=\s*=)/gmu))];
    // A module that is not installed does nothing. A loop that waits for its answer is ended.
    let uses;
    const use = () => {
        if (++uses > MAX_IDLE_USES) throw new ReferenceError('a module is not installed');
        return absent;
    };
    const real = createRequire(path), absent = new Proxy(() => {}, { get: () => absent, apply: use });
    const require = name => attempt(() => real(name)) || absent;
    return () => {
        for (const cached in real.cache) delete real.cache[cached];
        const module = { exports: {} };
        let look;
        uses = 0;
        attempt(() => run.call(module.exports, module.exports, require, module, path, dirname(path), own => (look = own)));
        const named = words.map(word => [word, attempt(() => look(word))]), { exports } = module;
        const all = [[Object(exports).name, exports], ...Object.entries(Object(exports)), ...named];
        return new Map(all.filter(([name, value]) => name && typeof value === 'function'));
    };
}

function attempt(work) {
    try {
        return work();
    } catch {
        return undefined;
    }
}

/** Gives what is to be called, or else the names that there are in its place. */
function find(kind, name, defined, instance) {
    if (kind === 'method') {
        const methods = membersOf(Object.getPrototypeOf(instance)), own = spelt(name, [...methods, ...Object.keys(instance)]);
        const isGetter = own && instance.__lookupGetter__(own);
        if (!own) return methods.filter(method => method !== 'constructor');
        return (...given) => (isGetter ? instance[own] : instance[own](...given));
    }
    const found = defined.get(spelt(name, [...defined.keys()]));
    if (found) return kind === 'new' && found.prototype ? (...given) => new found(...given) : found;
    for (const holder of kind === 'function' ? defined.values() : []) {
        const [shared, own] = [holder, holder.prototype].map(place => spelt(name, membersOf(place)));
        if (typeof holder[shared] === 'function') return (...given) => holder[shared](...given);
        if (own) return (...given) => new holder()[own](...given);
    }
    return [...defined.keys()];
}

/** Gives the exception as Node would print it, and then the names of its classes. */
function told(error) {
    if (!(error instanceof Error)) return [`Error: ${format('%s', error).slice(0, 1000)}\n`, 'Error'];
    const names = /call stack size|^Cannot (read|set) prop|is not (a function|iterable)/.test(error.message) ? ['EngineError'] : [];
    for (let own = error; (own = Object.getPrototypeOf(own)); ) names.push(own.constructor.name);
    const frames = String(error.stack).split('\n').filter(line => line.startsWith('    at '));
    const kind = /Error$/.test(error.name) ? error.name : 'Error';
    return [[`${kind}: ${String(error.message).slice(0, 1000)}`, ...frames, ''].join('\n'), ...names];
}

/** Gives a function that answers a request, and has `send` pass on the replies to each of its tests. */
function answerer(path) {
    const source = fs.readFileSync(path, 'utf8'), load = loader(path, source);
    const isMapToo = /\bMap\b|\.(get|has|set|delete|forEach)\(|\.(entries|keys|values)\(\)|\.size\b|\] of |\[\.\.\./.test(source);
    let printed = '';
    const write = more => ((printed += printed.length < MAX_BYTES / 8 ? more : ''), true);
    Object.defineProperty(process, 'stdout', { value: Object.assign(new EventEmitter(), { write }) });
    const globals = new Set(Object.keys(globalThis));
    return (request, send) => read(request.split(' ').values(), isMapToo).forEach((calls, number) => {
        for (const name of Object.keys(globalThis)) if (!globals.has(name)) delete globalThis[name];
        process.exit = () => { throw new Error(); };
        const defined = load(), words = [];
        process.exit = code => exit(code || 0);
        let instance;
        for (const [kind, name, given] of calls) {
            let reply;
            printed = '';
            try {
                const found = find(kind, name, defined, instance);
                reply = Array.isArray(found) ? ['missing', found] : ['returned', found(...given)];
            } catch (error) {
                reply = ['raised', told(error)];
            }
            if (kind === 'new' && reply[0] === 'returned') instance = reply.splice(1, 1, null)[0];
            words.push('u4', ...reply.map(written), `l${given.length}`, ...given.map(written), text('s', printed));
            if (reply[0] === 'missing' || (kind === 'new' && !instance)) break;
        }
        send(`${words.join(' ')} i${number} `);
    });
}

function main(path) {
    const request = fs.readFileSync(0, 'ascii');
    // Node cannot copy a descriptor. A new file takes the lowest number that is free.
    const replies = attempt(() => fs.openSync('/dev/stdout', 'a')) || 1;
    for (const standard of replies === 1 ? [0] : [0, 1]) {
        fs.closeSync(standard);
        fs.openSync('/dev/null', 'r+');
    }
    answerer(path)(request, text => fs.writeFileSync(replies, text));
    exit(0);
}
