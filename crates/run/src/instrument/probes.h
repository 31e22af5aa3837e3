/* The probes that an instrumented C or C++ solution calls.

   It includes nothing, so that no name of the system's can clash with one of the solution's. */

#ifndef GABARITO_PROBES_H
#define GABARITO_PROBES_H

enum { GABARITO_LESS = 1, GABARITO_EQUAL = 2, GABARITO_GREATER = 4 };

/* Each call is out of line, since inlining hundreds of them makes the build slow. */
int gabarito_record(int probe, int outcome, int result);
int gabarito_compared(int probe, int outcome, int result, double left, double right);
int gabarito_nudge(int probe);

#define GABARITO_STATEMENT(probe) if (!gabarito_record(probe, GABARITO_GREATER, 1)); else
#define GABARITO_NUMBER(probe, number) (number + gabarito_nudge(probe))
#define GABARITO_ORDER(left, right) \
    (left < right ? GABARITO_LESS : left > right ? GABARITO_GREATER : GABARITO_EQUAL)

static __inline__ int gabarito_condition(int probe, int result) {
    return gabarito_record(probe, result ? GABARITO_GREATER : GABARITO_LESS, result);
}

#ifdef __cplusplus

template <class Left, class Right, class Test>
auto gabarito_compare(int probe, int, const Left &left, const Right &right, Test test, int)
    -> decltype(left * 0.5 < right * 0.5, double(left) < double(right)) {
    int outcome = GABARITO_ORDER(left, right);
    return gabarito_compared(probe, outcome, test(left, right), double(left), double(right));
}

/* Of anything but numbers, only the comparison itself is sure to exist. */
template <class Left, class Right, class Test>
bool gabarito_compare(int probe, int holds, const Left &left, const Right &right, Test test, long) {
    bool result = test(left, right);
    int possible = result ? holds : 7 - holds;
    int unequal = possible & ~GABARITO_EQUAL;
    return gabarito_record(probe, unequal ? unequal & -unequal : possible, result);
}

#define GABARITO_CONDITION(probe, test) bool(gabarito_condition(probe, test ? 1 : 0))
#define GABARITO_COMPARE(probe, holds, operator_, left, right) \
    gabarito_compare(probe, holds, left, right, \
        [](const auto &one, const auto &other) -> bool { return one operator_ other; }, 0)

#else

/* A pointer has no distance worth knowing, and it would differ from run to run. */
#define GABARITO_SIDE(side) (double) _Generic(side, \
    char: side, signed char: side, unsigned char: side, short: side, unsigned short: side, \
    int: side, unsigned: side, long: side, unsigned long: side, long long: side, \
    unsigned long long: side, float: side, double: side, long double: side, default: 0)

#define GABARITO_CONDITION(probe, test) gabarito_condition(probe, test ? 1 : 0)
#define GABARITO_COMPARE(probe, holds, operator_, left, right) __extension__({ \
    __auto_type gabarito_left = ((void) 0, left); \
    __auto_type gabarito_right = ((void) 0, right); \
    gabarito_compared(probe, GABARITO_ORDER(gabarito_left, gabarito_right), \
        gabarito_left operator_ gabarito_right, \
        GABARITO_SIDE(gabarito_left), GABARITO_SIDE(gabarito_right)); \
})

#endif
#endif
