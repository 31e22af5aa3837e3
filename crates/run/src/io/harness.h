/* Opens each harness in C, which keeps a run's input and answer in the files that are its standard
 * streams. This moves them to and from where `[io]` says. `harness_names` in `mod.rs` has the names. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <unistd.h>

enum { MAX_WORDS = 1000, MAX_COMMAND_BYTES = 64 << 10 };

static const char *input_name = "", *answer_name = "";

static void copy_file(int from, int to) {
    static char part[1 << 16];
    ssize_t count;
    off_t at = 0;
    while ((count = pread(from, part, sizeof part, at)) > 0 && write(to, part, count) == count) at += count;
}

/* Comes before each run. */
static void lay_input(void) {
    if (*answer_name) unlink(answer_name);
    if (*input_name && *input_name != '/') {
        int file = open(input_name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        copy_file(STDIN_FILENO, file);
        close(file);
    }
}

/* Gives the command line of a run of this `program`, and its `count` of words. */
static char **command_line(char *program, int *count) {
    static char text[MAX_COMMAND_BYTES], *words[MAX_WORDS + 2];
    ssize_t at, length = *input_name == '/' ? pread(STDIN_FILENO, text, sizeof text, 0) : 0;
    words[0] = program;
    for (*count = 1, at = 0; at < length; at++)
        if (at == 0 || !text[at - 1]) words[(*count)++] = text + at;
    return words;
}

/* Comes after each run, and puts its answer in the place of what it printed. */
static void fetch_answer(void) {
    int file;
    if (!*answer_name || ftruncate(STDOUT_FILENO, 0)) return;
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    file = open(answer_name, O_RDONLY | O_NONBLOCK);
    copy_file(file, STDOUT_FILENO);
    close(file);
}

