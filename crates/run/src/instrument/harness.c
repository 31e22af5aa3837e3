/* Linked into an instrumented solution, as C or as C++. Before `main`, it forks once for each
   request, which costs far less than a new process. `protocol.rs` has the messages. */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CRASHED = -1, OUT_OF_STEPS = -2 };
/* For a loop that passes no probe. */
enum { MOST_SECONDS = 5 };
/* Of `memset`, which is where a small input can take a long time. */
enum { BYTES_PER_STEP = 16 };

struct reading {
    unsigned long long hits;
    int outcomes;
    double gap, left, right;
};

struct run {
    unsigned long long steps, step_limit;
    int mutant, replacement;
    struct reading readings[GABARITO_PROBES + 1];
};

/* In memory that the harness shares with each run, so that it outlasts a crash. */
static struct run *run;
static int is_running;

int gabarito_record(int probe, int outcome, int result) {
    if (++run->steps > run->step_limit) _exit(0);
    run->readings[probe].hits++;
    run->readings[probe].outcomes |= outcome;
    return probe == run->mutant ? (run->replacement & outcome) != 0 : result;
}

int gabarito_compared(int probe, int outcome, int result, double left, double right) {
    struct reading *reading = &run->readings[probe];
    double gap = left < right ? right - left : left - right;
    if (gap > 0 && gap < 1e300 && (reading->gap == 0 || gap < reading->gap)) {
        reading->gap = gap;
        reading->left = left;
        reading->right = right;
    }
    return gabarito_record(probe, outcome, result);
}

int gabarito_nudge(int probe) {
    run->readings[probe].hits = 1;
    run->readings[probe].outcomes = GABARITO_GREATER;
    if (probe != run->mutant) return 0;
    return run->replacement == GABARITO_LESS ? -1 : 1;
}

/* Counts a step of a copy with other arithmetics, and gives the code of the one to use. */
int gabarito_arithmetic(void) {
    if (++run->steps > run->step_limit) _exit(0);
    return run->replacement;
}

#ifdef GABARITO_WRAPS_MEMSET
#ifdef __cplusplus
extern "C" {
#endif
void *__real_memset(void *start, int byte, size_t length);
void *__wrap_memset(void *start, int byte, size_t length) {
    if (is_running) run->steps += length / BYTES_PER_STEP;
    return __real_memset(start, byte, length);
}
#ifdef __cplusplus
}
#endif
#endif

#ifdef GABARITO_WRAPS_MAIN
#ifdef __cplusplus
extern "C" {
#endif
int __real_main(int count, char **words, char **environment);
int __wrap_main(int count, char **words, char **environment) {
    words = command_line(words[0], &count);
    return __real_main(count, words, environment);
}
#ifdef __cplusplus
}
#endif
#endif

static const char *take_line(char **next) {
    char *line = *next;
    *next = strchr(line, '\n');
    *(*next)++ = 0;
    return line;
}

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

static int scratch_file(const char *name) {
#ifdef MFD_CLOEXEC
    return memfd_create(name, 0);
#else
    return open(name, O_RDWR | O_CREAT, 0600);
#endif
}

static void refill(int file, const char *bytes, size_t length) {
    require(ftruncate(file, 0) == 0);
    lseek(file, 0, SEEK_SET);
    write_all(file, bytes, length);
    lseek(file, 0, SEEK_SET);
}

static int wait_for(pid_t child) {
    int status;
    require(waitpid(child, &status, 0) == child);
    if (run->steps > run->step_limit) return OUT_OF_STEPS;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
        run->steps = run->step_limit;
        return OUT_OF_STEPS;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : CRASHED;
}

static void respond(int responses, int status) {
    static char lines[(GABARITO_PROBES + 1) * 128], buffer[1 << 16];
    size_t used = 0;
    int readings = 0, probe;
    off_t at = 0, length = lseek(STDOUT_FILENO, 0, SEEK_END);
    for (probe = 0; probe < GABARITO_PROBES && run->mutant < 0; probe++) {
        struct reading *reading = &run->readings[probe];
        if (reading->hits == 0) continue;
        readings++;
        used += sprintf(lines + used, "%d %d %llu %.15g %.15g\n", probe, reading->outcomes,
                        reading->hits, reading->left, reading->right);
    }
    write_all(responses, buffer,
              sprintf(buffer, "%d %llu %d %lld\n", status, run->steps, readings, (long long) length));
    write_all(responses, lines, used);
    while (at < length) {
        ssize_t got = pread(STDOUT_FILENO, buffer, sizeof buffer, at);
        require(got > 0);
        write_all(responses, buffer, got);
        at += got;
    }
}

/* Returns only in a child, which then goes on to the solution's own constructors and `main`. */
__attribute__((constructor(101))) static void serve(void) {
    struct stat requests;
    char *next, *end;
    int responses = dup(STDOUT_FILENO);
    require(fstat(STDIN_FILENO, &requests) == 0);
    next = (char *) mmap(0, requests.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, STDIN_FILENO, 0);
    run = (struct run *) mmap(0, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    require(next != MAP_FAILED && (void *) run != MAP_FAILED);
    dup2(scratch_file("input"), STDIN_FILENO);
    dup2(scratch_file("output"), STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);

    end = next + requests.st_size;
    input_name = take_line(&next);
    answer_name = take_line(&next);
    while (next < end) {
        struct itimerval timer = {{0, 0}, {MOST_SECONDS, 0}};
        size_t length;
        pid_t child;
        int status;
        memset(run, 0, sizeof *run);
        run->mutant = strtol(next, &next, 10);
        run->replacement = strtol(next, &next, 10);
        run->step_limit = strtoull(next, &next, 10);
        length = strtoull(next, &next, 10);
        refill(STDIN_FILENO, next + 1, length);
        refill(STDOUT_FILENO, "", 0);
        next += 1 + length;
        lay_input();

        child = fork();
        require(child >= 0);
        if (child == 0) {
            setitimer(ITIMER_PROF, &timer, 0);
            is_running = 1;
            return;
        }
        status = wait_for(child);
        fetch_answer();
        respond(responses, status);
    }
    _exit(0);
}
