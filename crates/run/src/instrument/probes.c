/* What the probes of a C or C++ solution call. It is valid in both, and `harness.c` follows it in one
 * file. `probe.rs` has the settings and the report. */

#define GABARITO_HAS_PROBES

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_PROBES = 1 << 16, BYTES_PER_READING = 96 };
/* A small input can take a long time in `memset`, or in the blocks of C++'s templates. */
enum { BYTES_PER_STEP = 16, BLOCKS_PER_STEP = 2 };

struct reading {
    unsigned long long hits;
    int outcomes;
    double gap, left, right;
};

/* In memory that the harness shares with each run, so that it outlasts a crash. */
static struct run {
    unsigned long long steps;
    struct reading readings[MAX_PROBES];
} *run;

static unsigned long long delay, step_limit;
static int probes, mutant, replacement, is_running;

static void take_steps(unsigned long long steps) {
    if (is_running && (run->steps += steps) > step_limit) _exit(0);
}

int gabarito_record(int probe, int outcome, int result) {
    struct reading *reading = &run->readings[probe];
    take_steps(1);
    reading->outcomes |= outcome;
    return reading->hits++ >= delay && probe == mutant ? (replacement & outcome) != 0 : result;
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
    enum { LESS = 1, GREATER = 4 };
    run->readings[probe].outcomes = GREATER;
    if (probe != mutant) return 0;
    return replacement == LESS ? -1 : 1;
}

/* Counts a step of a copy with other arithmetics, and gives the code of the one to use. */
int gabarito_arithmetic(void) {
    take_steps(1);
    return replacement;
}

/* The compiler and the linker send calls here. */

#ifdef __cplusplus
extern "C" {
#endif
void __sanitizer_cov_trace_pc(void) {
    static unsigned blocks;
    if (++blocks % BLOCKS_PER_STEP == 0) take_steps(1);
}

#ifdef __linux__
void *__real_memset(void *start, int byte, size_t length);
void *__wrap_memset(void *start, int byte, size_t length) {
    take_steps(length / BYTES_PER_STEP);
    return __real_memset(start, byte, length);
}

int __real_main(int count, char **words, char **environment);
int __wrap_main(int count, char **words, char **environment) {
    words = command_line(words[0], &count);
    return __real_main(count, words, environment);
}
#endif
#ifdef __cplusplus
}
#endif

/* The harness calls these. */

static void prepare_probes(const char *settings) {
    if (!run) run = (struct run *) mmap(0, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    sscanf(settings, "%d %d %d %llu %llu", &probes, &mutant, &replacement, &delay, &step_limit);
    if ((void *) run == MAP_FAILED || probes > MAX_PROBES) _exit(EXIT_FAILURE);
    run->steps = 0;
    memset(run->readings, 0, probes * sizeof *run->readings);
}

static void start_probes(void) { is_running = 1; }

static const char *report_of_probes(void) {
    static char report[(MAX_PROBES + 1) * BYTES_PER_READING];
    char *end = report + sprintf(report, "%llu\n", run->steps);
    int probe;
    for (probe = 0; probe < probes && mutant < 0; probe++) {
        struct reading *own = &run->readings[probe];
        if (own->outcomes) end += sprintf(end, "%d %d %llu %.15g %.15g\n", probe, own->outcomes, own->hits, own->left, own->right);
    }
    return report;
}
