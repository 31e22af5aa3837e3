// What the probes of a JavaScript solution call. `probe.rs` has the settings and the report.
'use strict';

const LESS = 1, EQUAL = 2, GREATER = 4, ITEMS_PER_STEP = 4;
const TESTS = {
    '<': (left, right) => left < right,
    '<=': (left, right) => left <= right,
    '>': (left, right) => left > right,
    '>=': (left, right) => left >= right,
    '==': (left, right) => left == right,
    '!=': (left, right) => left != right,
    '===': (left, right) => left === right,
    '!==': (left, right) => left !== right,
};

let readings, mutant, replacement, delay, stepLimit, steps;

function takeSteps(more) {
    if ((steps += more) > stepLimit) throw new Error('out of steps');
}

function record(probe, outcome, result) {
    const reading = readings[probe];
    takeSteps(1);
    reading.outcomes |= outcome;
    return reading.hits++ >= delay && probe === mutant ? (replacement & outcome) !== 0 : result;
}

const isNumber = value => typeof value === 'number' || typeof value === 'bigint';

const hooks = {
    statement: probe => record(probe, GREATER, true),
    condition: (probe, value) => record(probe, value ? GREATER : LESS, value),
    compare(probe, holds, operator, left, right) {
        const result = TESTS[operator](left, right), reading = readings[probe];
        if (!isNumber(left) || !isNumber(right)) {
            const possible = result ? holds : 7 - holds, unequal = left === right ? 0 : possible & ~EQUAL;
            return record(probe, unequal ? unequal & -unequal : possible & EQUAL || possible & -possible, result);
        }
        const gap = Math.abs(Number(left) - Number(right));
        if (gap > 0 && gap < reading.gap) Object.assign(reading, { gap, left: Number(left), right: Number(right) });
        return record(probe, left < right ? LESS : left > right ? GREATER : EQUAL, result);
    },
    number(probe, value) {
        readings[probe].outcomes = GREATER;
        return probe !== mutant ? value : value + (replacement === LESS ? -1 : 1);
    },
    /** Counts what the library is about to do with these `items`. */
    weighed(items) {
        if (items && typeof items.length === 'number') takeSteps(Math.floor(items.length / ITEMS_PER_STEP));
        return items;
    },
};
Object.defineProperty(globalThis, '$gabarito', { value: hooks });

exports.prepare = (probes, ...settings) => {
    [mutant, replacement, delay, stepLimit] = settings;
    readings = Array.from({ length: probes }, () => ({ outcomes: 0, hits: 0, gap: 1e300, left: 0, right: 0 }));
    steps = 0;
};

exports.report = () => {
    const line = ({ outcomes, hits, left, right }, probe) => (outcomes && mutant < 0 ? `${probe} ${outcomes} ${hits} ${left} ${right}\n` : '');
    return `${steps}\n${readings.map(line).join('')}`;
};
