/* Decides what a program finds in memory that it has no right to read. `mod.rs` has the idea.
 *
 * With GABARITO_FILL set, the program runs once, and finds that byte everywhere. Without it, standard
 * input is a batch of inputs, and the first source that changes the answer to one of them is printed.
 * This file is both C and C++, and is compiled without the sanitizer. */

#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    OTHER_FILL = 0x7f,
    /* Filling all of a huge array would touch pages that the program never does. */
    MAX_FILLED_BYTES = 64 << 10,
    /* A step is a basic block. Counting them, and not time, gives one result on every machine. */
    STEPS = 200000,
    STEPS_PER_INPUT_BYTE = 30,
    STEPS_ONCE_OUT_OF_BOUNDS = 20000000,
    STEPS_PER_REPORT = 100000,
    STEPS_PER_BATCH = 100000000,
    /* The sanitizer's mark on memory that has been freed. */
    FREED = 0xfd
};

/* What a run tells the batch that it belongs to. */
struct Tally {
    long steps;
    int has_left_bounds;
};

static struct Tally lone_tally, *tally = &lone_tally;
static long last_step = LONG_MAX;
/* The variables are sources 1 to `variables`. The heap is the next, and then what is out of bounds.
 * Those up to `last_filled` hold `fill`, and the others hold zeros. */
static int variables, last_filled, fill;

static char byte_of(int source) { return source <= last_filled ? fill : 0; }

static void give_up(void) {
    signal(SIGUSR2, SIG_DFL);
    raise(SIGUSR2);
}

void __sanitizer_cov_trace_pc(void) {
    if (++tally->steps > last_step) give_up();
}

/* Memory with no value. */

void gabarito_fill(void *start, size_t size, int source) {
    if (start) memset(start, byte_of(source), size < MAX_FILLED_BYTES ? size : MAX_FILLED_BYTES);
}

#define FILLING(allocate)                         \
    void *__real_##allocate(size_t size);         \
    void *__wrap_##allocate(size_t size) {        \
        void *block = __real_##allocate(size);    \
        gabarito_fill(block, size, variables + 1); \
        return block;                             \
    }

FILLING(malloc)
#ifdef __cplusplus
FILLING(_Znwm) /* new */
FILLING(_Znam) /* new[] */
#endif

void *__real_realloc(void *old, size_t size);
void *__wrap_realloc(void *old, size_t size) {
    size_t kept = old ? malloc_usable_size(old) : 0;
    char *block = (char *)__real_realloc(old, size);
    if (block && size > kept) gabarito_fill(block + kept, size - kept, variables + 1);
    return block;
}

/* Memory out of bounds. The sanitizer keeps a gap around each array, where a write harms nothing. */

__attribute__((weak)) int __asan_address_is_poisoned(const volatile void *address);
__attribute__((weak)) void __asan_get_shadow_mapping(size_t *scale, size_t *offset);
__attribute__((weak)) void *__asan_get_report_address(void);
__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));

const char *__asan_default_options(void) {
    return "halt_on_error=0:suppress_equal_pcs=0:symbolize=0:print_legend=0:redzone=64:"
           "handle_segv=0:handle_sigfpe=0:handle_sigbus=0:allocator_may_return_null=1:"
           "detect_leaks=0:detect_stack_use_after_return=0:alloc_dealloc_mismatch=0:"
           "new_delete_type_mismatch=0:max_malloc_fill_size=0";
}

static void put_in_gap(volatile char *address, char byte) {
    size_t scale, offset;
    __asan_get_shadow_mapping(&scale, &offset);
    if (!__asan_address_is_poisoned(address)) return;
    if (*(unsigned char *)(((size_t)address >> scale) + offset) == FREED) return;
    *address = byte;
    if (!tally->has_left_bounds && last_step != LONG_MAX) last_step += STEPS_ONCE_OUT_OF_BOUNDS;
    tally->has_left_bounds = 1;
}

/* The program's own code calls these just before a bad access, and then goes on. */
void __wrap___asan_report_load_n_noabort(char *start, size_t size) {
    while (size--) put_in_gap(start + size, byte_of(variables + 2));
}
void __wrap___asan_report_store_n_noabort(void) {}

#define ACCESS_OF(size)                                             \
    void __wrap___asan_report_load##size##_noabort(char *start) {   \
        __wrap___asan_report_load_n_noabort(start, size);           \
    }                                                               \
    void __wrap___asan_report_store##size##_noabort(void) {}

ACCESS_OF(1) ACCESS_OF(2) ACCESS_OF(4) ACCESS_OF(8) ACCESS_OF(16)

/* The C library has gone out of bounds, as `scanf` does with a word too long for its array. */
void __asan_on_error(void) {
    char *address = (char *)__asan_get_report_address();
    tally->steps += STEPS_PER_REPORT;
    if (!address) return;
    put_in_gap(address, byte_of(variables + 2));
    put_in_gap(address + 1, 0);
}

/* Running. */

int __real_main(int count, char **arguments, char **environment);

static void run_program(int count, char **arguments) {
    struct stat input;
    if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(give_up);
    fstat(STDIN_FILENO, &input);
    tally->has_left_bounds = 0;
    last_step = tally->steps + STEPS + STEPS_PER_INPUT_BYTE * input.st_size;
    exit(__real_main(count, arguments, environ));
}

static char buffer[1 << 16];

/* A digest of what a run prints and how it ends, or 0 if it gave up. */
static unsigned long outcome(char **arguments, int last_source) {
    unsigned long digest;
    ssize_t count, at;
    int status = 0;
    lseek(STDIN_FILENO, 0, SEEK_SET);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    last_filled = last_source;
    lay_input();
    if (fork() == 0) {
        int words;
        arguments = command_line(arguments[0], &words);
        run_program(words, arguments);
    }
    wait(&status);
    fetch_answer();
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGUSR2) return 0;
    /* What an earlier run left beyond this point is no part of it. */
    off_t left = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    for (digest = status + 1; left > 0; left -= count) {
        count = read(STDOUT_FILENO, buffer, left < (off_t)sizeof buffer ? left : sizeof buffer);
        if (count <= 0) break;
        for (at = 0; at < count; at++) digest = digest * 1000003 + buffer[at];
    }
    return digest;
}

/* Copies the next `size` bytes of the `batch` to the file that is standard input. */
static int take_input(int batch, size_t size) {
    ssize_t count;
    lseek(STDIN_FILENO, 0, SEEK_SET);
    if (ftruncate(STDIN_FILENO, size)) return 0;
    for (; size > 0; size -= count) {
        count = read(batch, buffer, size < sizeof buffer ? size : sizeof buffer);
        if (count <= 0 || write(STDIN_FILENO, buffer, count) != count) return 0;
    }
    return 1;
}

static void screen(char **arguments) {
    struct {
        unsigned size, needs_both_fills;
    } next;
    int batch = dup(STDIN_FILENO), report = dup(STDOUT_FILENO), source;
    dup2(open(".input", O_RDWR | O_CREAT, 0600), STDIN_FILENO);
    dup2(open(".output", O_RDWR | O_CREAT, 0600), STDOUT_FILENO);
    tally = (struct Tally *)mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    variables = atoi(arguments[1]);
    input_name = arguments[2];
    answer_name = arguments[3];
    fill = OTHER_FILL;
    while (tally->steps < STEPS_PER_BATCH && read(batch, &next, sizeof next) == sizeof next) {
        unsigned long with_zeros, filled;
        if (!take_input(batch, next.size)) return;
        with_zeros = outcome(arguments, 0);
        if (!with_zeros || !(next.needs_both_fills || tally->has_left_bounds)) continue;
        filled = outcome(arguments, variables + 2);
        if (!filled || filled == with_zeros) continue;
        for (source = 1; source < variables + 2; source++) {
            if (outcome(arguments, source) != with_zeros) break;
        }
        dprintf(report, "%d", source);
        return;
    }
}

int __wrap_main(int count, char **arguments) {
    const char *only_fill = getenv("GABARITO_FILL");
    if (only_fill) {
        fill = atoi(only_fill);
        last_filled = INT_MAX;
        run_program(count, arguments);
    }
    if (count > 3) screen(arguments);
    /* The program's own destructors and output are not this process's business. */
    _exit(0);
}

#ifdef __cplusplus
}
#endif
