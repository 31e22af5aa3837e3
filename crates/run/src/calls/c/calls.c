/* The harness for C and C++, as which it also compiles. `wire.rs` has the messages.
 *
 * A student's function may have the name of one in the C library, and would then be linked in its place.
 * So this file calls few of them, and none that is a common exercise. */

#ifndef __clang__
#pragma GCC optimize("O0")
#endif
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "calls.h"

enum { MAX_VALUES = 1000000, MAX_BYTES = 8 << 20, MAX_BLOCKS = 1 << 16, MARK = 0xA5, WENT_WELL = 77 };

struct gabarito_node {
    char tag, *text;
    long count;
    struct gabarito_node *items;
};

static const struct gabarito_node none = {'n', (char *)"", 0, 0};
static FILE *replies;
static long values, bytes, request_bytes;

static int digit(char hex) { return hex <= '9' ? hex - '0' : hex - 'a' + 10; }

static void parse(char **next, struct gabarito_node *node) {
    long at, length = 0;
    char *word = *next + 1;
    while (word[length] != ' ') length++;
    word[length] = 0;
    *next = word + length + 1;
    node->tag = word[-1];
    node->text = word;
    if (node->tag == 's') {
        node->count = length / 2;
        for (at = 0; at < node->count; at++) word[at] = (char)(16 * digit(word[2 * at]) + digit(word[2 * at + 1]));
        word[node->count] = 0;
    } else if (node->tag == 'l' || node->tag == 'u' || node->tag == 'e' || node->tag == 'm') {
        node->count = strtol(word, 0, 10) * (node->tag == 'm' ? 2 : 1);
        node->items = (struct gabarito_node *)gabarito_new(node->count, sizeof *node);
        for (at = 0; at < node->count; at++) parse(next, &node->items[at]);
    }
}

char gabarito_tag(gabarito_value value) { return value->tag; }
long long gabarito_whole(gabarito_value value) { return value->tag == 't' ? 1 : strtoll(value->text, 0, 10); }
double gabarito_real(gabarito_value value) { return strtod(value->text, 0); }
const char *gabarito_text(gabarito_value value) { return value->text; }
long gabarito_count(gabarito_value value) { return value->count; }
gabarito_value gabarito_item(gabarito_value value, long at) { return value->items && at < value->count ? &value->items[at] : &none; }

int gabarito_is(gabarito_value value, const char *text) {
    long at = 0;
    while (text[at] && text[at] == value->text[at]) at++;
    return text[at] == value->text[at];
}

static struct gabarito_node *list_of(long count) {
    struct gabarito_node *list = (struct gabarito_node *)gabarito_new(count + 1, sizeof *list);
    list->tag = 'l';
    list->items = list + 1;
    return list;
}

gabarito_value gabarito_column(gabarito_value value, long field) {
    struct gabarito_node *list = list_of(value->count);
    for (; list->count < value->count; list->count++) list->items[list->count] = value->items[list->count].items[field];
    return list;
}

gabarito_value gabarito_flat(gabarito_value value) {
    long row, at, count = 0;
    struct gabarito_node *list;
    for (row = 0; row < value->count; row++) count += value->items[row].count;
    list = list_of(count);
    for (row = 0; row < value->count; row++)
        for (at = 0; at < value->items[row].count; at++) list->items[list->count++] = value->items[row].items[at];
    return list;
}

/* Memory. */

static struct { const void *start; size_t size; } blocks[MAX_BLOCKS];
static long block_count;

static void *noted(void *start, size_t size, size_t marked_from) {
    if (start && marked_from < size) __builtin_memset((char *)start + marked_from, MARK, size - marked_from);
    blocks[block_count % MAX_BLOCKS].start = start;
    blocks[block_count++ % MAX_BLOCKS].size = size;
    return start;
}

static long size_of(const void *start) {
    long at;
    for (at = block_count - 1; at >= 0 && at >= block_count - MAX_BLOCKS; at--)
        if (blocks[at % MAX_BLOCKS].start == start) return blocks[at % MAX_BLOCKS].size;
    return -1;
}

long gabarito_room(void) { return (1 << 19) + 16 * request_bytes; }
void *gabarito_new(long count, size_t size) { return calloc(count, size); }
void *gabarito_marked(long count, size_t size) { return gabarito_malloc(count * size); }
void *gabarito_malloc(size_t size) { return noted(malloc(size), size, 0); }
void *gabarito_calloc(size_t count, size_t size) { return noted(calloc(count, size), count * size, count * size); }

void *gabarito_realloc(void *old, size_t size) {
    size_t kept = old ? (size_t)size_of(old) : 0;
    return noted(realloc(old, size), size, kept);
}

long gabarito_written(const void *items, size_t size, long count, long otherwise, int are_rows) {
    const unsigned char *start = (const unsigned char *)items;
    long end = count < 0 ? size_of(items) : count * (long)size;
    if (!items || !size) return 0;
    if (end < 0) return otherwise;
    while (end > 0 && start[end - 1] == MARK) end--;
    count = (end + size - 1) / size;
    while (are_rows && count > 0 && !gabarito_written(((void *const *)items)[count - 1], 1, -1, 1, 0)) count--;
    return count;
}

void gabarito_copy(char *place, long room, gabarito_value text) {
    long at;
    for (at = 0; at < text->count && at < room; at++) place[at] = text->text[at];
    if (at < room) place[at] = 0;
}

/* Replies. */

void gabarito_put_word(const char *word) { fprintf(replies, "%s ", word); }
void gabarito_put_whole(int is_negative, unsigned long long bits) { fprintf(replies, is_negative ? "i%lld " : "i%llu ", bits); }
void gabarito_put_real(double real) { fprintf(replies, "d%.17g ", real); }

void gabarito_put_text(char tag, const char *text, long length) {
    long at;
    if (!text) {
        gabarito_put_word("n");
        return;
    }
    if (length < 0) for (length = 0; length <= MAX_BYTES && text[length];) length++;
    if (tag == 's' && (bytes += length) > MAX_BYTES) tag = 'o', text = "too large", length = 9;
    putc(tag, replies);
    for (at = 0; at < 2 * length; at++) putc("0123456789abcdef"[text[at / 2] >> (at % 2 ? 0 : 4) & 15], replies);
    putc(' ', replies);
}

long gabarito_open(char tag, long count) {
    if (count >= 0 && count <= MAX_VALUES && (values += count) <= 2 * MAX_VALUES) {
        fprintf(replies, "%c%ld ", tag, count);
        return count;
    }
    gabarito_put_text('o', count < 0 ? "negative length" : "too large", -1);
    return 0;
}

/* What the student prints goes to a file, which is emptied after each call. */
static void put_printed(void) {
    static char printed[MAX_BYTES / 8];
    long length;
    fflush(stdout);
    length = pread(STDOUT_FILENO, printed, sizeof printed, 0);
    bytes = 0;
    gabarito_put_text('s', printed, length < 0 ? 0 : length);
    if (length > 0 && ftruncate(STDOUT_FILENO, 0)) _exit(1);
}

static void answer(gabarito_value calls, long number) {
    long at;
    int goes_on = 1;
    for (at = 0; at < calls->count && goes_on; at++) {
        values = bytes = 0;
        gabarito_put_word("u4");
        goes_on = gabarito_call(&calls->items[at].items[1], &calls->items[at].items[2]);
        put_printed();
    }
    gabarito_put_whole(0, number);
    fflush(replies);
}

static struct gabarito_node tests;

/* This runs before the constructors of the student's globals, which may print or read. */
__attribute__((constructor(101))) static void take_request(void) {
    long size = lseek(STDIN_FILENO, 0, SEEK_END);
    char *request = (char *)gabarito_new(size + 1, 1);
    if (size <= 0 || pread(STDIN_FILENO, request, size, 0) != size) _exit(1);
    parse(&request, &tests);
    request_bytes = size;
    replies = fdopen(dup(STDOUT_FILENO), "w");
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(open(".printed", O_RDWR | O_CREAT | O_TRUNC | O_APPEND, 0600), STDOUT_FILENO);
    unlink(".printed");
}

/* Each test but the last is forked, so that it starts with the student's variables as they were. */
int main(void) {
    long number;
    int status;
    fflush(stdout);
    if (ftruncate(STDOUT_FILENO, 0)) return 1;
    for (number = 0; number < tests.count - 1; number++) {
        if (fork() == 0) {
            answer(&tests.items[number], number);
            _exit(WENT_WELL);
        }
        if (waitpid(-1, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) != WENT_WELL) _exit(1);
    }
    answer(&tests.items[number], number);
    _exit(0);
}
