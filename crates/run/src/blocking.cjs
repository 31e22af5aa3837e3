// Node holds back what does not fit in a pipe, and `process.exit` loses it. With this it waits, as for a file.
'use strict';

const { get } = Object.getOwnPropertyDescriptor(process, 'stdout');
Object.defineProperty(process, 'stdout', {
    get() {
        const stream = get.call(process);
        if (stream._handle) stream._handle.setBlocking(true);
        return stream;
    },
});
