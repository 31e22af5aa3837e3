/* The hooks that a C or C++ solution with other arithmetics calls. Each passes on all but a real
   number as it is. `arithmetic.rs` has the idea. */

#ifndef GABARITO_REALS_H
#define GABARITO_REALS_H

#include "probes.h"

double gabarito_real_result(double value);
double gabarito_real_constant(double value);
double gabarito_real_shown(double value);
double gabarito_real_either(double value, double multiplied_out);

#define gabarito_constant(value) gabarito_real_constant(value)

#ifdef __cplusplus

template <class T> constexpr T gabarito_result(T value) { return value; }
inline double gabarito_result(double value) { return gabarito_real_result(value); }
inline long double gabarito_result(long double value) { return gabarito_real_result(value); }

template <class T> constexpr T &&gabarito_updated(T &&target) { return static_cast<T &&>(target); }
inline double &gabarito_updated(double &target) { return target = gabarito_result(target); }
inline long double &gabarito_updated(long double &target) { return target = gabarito_result(target); }

template <class T> constexpr const T &gabarito_shown(const T &value) { return value; }
template <class T> constexpr T *gabarito_shown(T *value) { return value; }
inline double gabarito_shown(double value) { return gabarito_real_shown(value); }
inline long double gabarito_shown(long double value) { return gabarito_real_shown(value); }

template <class T> constexpr T gabarito_either(T value, double) { return value; }
inline double gabarito_either(double value, double other) { return gabarito_real_either(value, other); }

#else

#define GABARITO_IF_REAL(value, hook, ...) __extension__({ \
    __auto_type gabarito_value = ((void) 0, value); \
    _Generic(gabarito_value, \
        double: hook(GABARITO_SIDE(gabarito_value), ##__VA_ARGS__), \
        long double: (long double) hook(GABARITO_SIDE(gabarito_value), ##__VA_ARGS__), \
        default: gabarito_value); \
})

#define gabarito_result(value) GABARITO_IF_REAL(value, gabarito_real_result)
#define gabarito_shown(value) GABARITO_IF_REAL(value, gabarito_real_shown)
#define gabarito_either(value, other) GABARITO_IF_REAL(value, gabarito_real_either, other)

#endif
#endif
