/* What the generated glue may use of `calls.c`. It comes before the student's code, so it includes nothing. */

#ifdef __cplusplus
extern "C" {
#define GABARITO_POINTER(pointer) gabarito::Pointer{(void *)(pointer)}
#define GABARITO_ALLOCATE(place, maker, count) place = gabarito::Block{maker, (long)(count)}
#else
#define GABARITO_POINTER(pointer) ((void *)(pointer))
#define GABARITO_ALLOCATE(place, maker, count) place = maker(count, sizeof place[0])
#endif

typedef __SIZE_TYPE__ gabarito_size;
typedef const struct gabarito_node *gabarito_value;

/* The glue defines this. It makes the call, starts its reply, and says whether the test can go on. */
int gabarito_call(gabarito_value name, gabarito_value arguments);

char gabarito_tag(gabarito_value value);
int gabarito_is(gabarito_value value, const char *text);
long long gabarito_whole(gabarito_value value);
double gabarito_real(gabarito_value value);
const char *gabarito_text(gabarito_value value);
/* The number of its items, or of its bytes. An item that is not there is `None`. */
long gabarito_count(gabarito_value value);
gabarito_value gabarito_item(gabarito_value value, long position);
/* The list of one field of each of its items, and the list of all of their items. */
gabarito_value gabarito_column(gabarito_value value, long field);
gabarito_value gabarito_flat(gabarito_value value);

/* How many bytes a place for a result has, which is more for a longer request. */
long gabarito_room(void);
/* Gives zeros for so many items. */
void *gabarito_new(long count, gabarito_size size);
/* Gives room for a result whose length nothing will tell, marked so that it shows what was written. */
void *gabarito_marked(long count, gabarito_size size);
void *gabarito_malloc(gabarito_size size);
void *gabarito_calloc(gabarito_size count, gabarito_size size);
void *gabarito_realloc(void *old, gabarito_size size);
/* How many of these items were written. With a `count` of -1, their block says how many there are,
   and if it is no block of ours there are `otherwise`. Rows count if something was written in them. */
long gabarito_written(const void *items, gabarito_size size, long count, long otherwise, int are_rows);
void gabarito_copy(char *place, long room, gabarito_value text);

void gabarito_put_word(const char *word);
void gabarito_put_whole(int is_negative, unsigned long long bits);
void gabarito_put_real(double real);
/* With a `length` of -1, the text ends at its first zero. */
void gabarito_put_text(char tag, const char *text, long length);
/* Gives how many items must follow, which is none if there cannot be so many. */
long gabarito_open(char tag, long count);

#define GABARITO_PUT_NUMBER(x) \
    ((__typeof__(x))0.5 != 0 ? gabarito_put_real((double)(x)) : gabarito_put_whole((x) < 0, (unsigned long long)(x)))

#ifdef __cplusplus
}
#endif
