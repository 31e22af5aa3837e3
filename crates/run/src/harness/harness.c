/* The harness for C and C++, which is valid in both. `mod.rs` has the messages.
 *
 * Before the program's own constructors and its `main`, it forks once for each request. It uses neither
 * the heap nor the streams of the C library, so each child finds those as a new process would. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { CRASHED = -1, REFUSED = -2, MAX_LINE = 512 };

#ifndef GABARITO_HAS_PROBES
static void prepare_probes(const char *settings) {}
static void start_probes(void) {}
static const char *report_of_probes(void) { return ""; }
#endif

static int requests, replies;
static char block[1 << 16];
/* The harness shares this with each run. */
static volatile char *has_forked;

static void require(int is_fine) {
    if (!is_fine) _exit(EXIT_FAILURE);
}

static void write_all(int file, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t written = write(file, bytes, length);
        require(written > 0);
        bytes += written;
        length -= written;
    }
}

/* Takes up to `most` bytes of the requests, and says how many. The harness ends when they do. */
static size_t take(const char **bytes, size_t most) {
    static char waiting[1 << 16];
    static size_t start, end;
    if (start == end) {
        ssize_t count = read(requests, waiting, sizeof waiting);
        if (count <= 0) _exit(0);
        start = 0, end = count;
    }
    *bytes = waiting + start;
    if (most > end - start) most = end - start;
    start += most;
    return most;
}

static char *take_line(char line[MAX_LINE]) {
    const char *byte;
    size_t length = 0;
    for (take(&byte, 1); *byte != '\n'; take(&byte, 1)) {
        require(length + 1 < MAX_LINE);
        line[length++] = *byte;
    }
    line[length] = 0;
    return line;
}

static void make_file_of(int standard) {
    int file = open(".stream", O_RDWR | O_CREAT | O_EXCL, 0600);
    require(dup2(file, standard) == standard && close(file) == 0 && unlink(".stream") == 0);
}

static void take_input(size_t length) {
    const char *bytes;
    size_t count;
    int standard;
    for (standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
        if (lseek(standard, 0, SEEK_END) == 0) continue;
        require(ftruncate(standard, 0) == 0 && lseek(standard, 0, SEEK_SET) == 0);
    }
    for (; length > 0; length -= count) {
        count = take(&bytes, length);
        write_all(STDIN_FILENO, bytes, count);
    }
    lseek(STDIN_FILENO, 0, SEEK_SET);
}

static void note_fork(void) { *has_forked = 1; }

/* Whether a run may have left a file or a process for the next one to find. */
static int has_left_something(void) {
#ifdef SYS_getdents64
    enum { BYTES_OF_DOT_AND_DOT_DOT = 48 };
    int folder = open(".", O_RDONLY);
    long bytes = syscall(SYS_getdents64, folder, block, MAX_LINE);
    close(folder);
    return *has_forked || bytes != BYTES_OF_DOT_AND_DOT_DOT;
#else
    return 1;
#endif
}

/* Adds the first `length` bytes of a `file` to the reply, of which so many bytes are `used` of the block. */
static size_t add_file(int file, off_t length, size_t used) {
    off_t at;
    ssize_t count;
    for (at = 0; at < length; at += count, used += count) {
        if (used == sizeof block) write_all(replies, block, used), used = 0;
        count = pread(file, block + used, sizeof block - used, at);
        require(count > 0 && at + count <= length);
    }
    return used;
}

static void reply(int status) {
    const char *report = report_of_probes();
    long long output = lseek(STDOUT_FILENO, 0, SEEK_END), errors = lseek(STDERR_FILENO, 0, SEEK_END);
    size_t used = sprintf(block, "reply %d %lld %lld %zu\n", status, output, errors, strlen(report));
    used = add_file(STDERR_FILENO, errors, add_file(STDOUT_FILENO, output, used));
    write_all(replies, block, used);
    write_all(replies, report, strlen(report));
}

/* Returns only in a child. */
__attribute__((constructor(101))) static void serve(void) {
    static char line[MAX_LINE], names[2][MAX_LINE];
    int is_guarded, standard, status;
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    requests = dup(STDIN_FILENO);
    replies = dup(STDOUT_FILENO);
    is_guarded = *take_line(line) != 0;
    input_name = take_line(names[0]);
    answer_name = take_line(names[1]);
    for (standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) make_file_of(standard);
    has_forked = (char *) mmap(0, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    require(has_forked != MAP_FAILED && pthread_atfork(note_fork, 0, 0) == 0);
    for (;;) {
        char *settings;
        pid_t child;
        take_input(strtoull(take_line(line), &settings, 10));
        prepare_probes(settings);
        lay_input();
        require((child = fork()) >= 0);
        if (child == 0) break;
        require(waitpid(child, &status, 0) == child);
        fetch_answer();
        reply(is_guarded && has_left_something() ? REFUSED : WIFEXITED(status) ? WEXITSTATUS(status) : CRASHED);
    }
    *has_forked = 0;
    close(requests);
    close(replies);
    start_probes();
}
