/* The arithmetics of a C or C++ solution. `arithmetic.rs` says what each does. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FLOAT_VARIABLES = 1, FLOAT, MULTIPLIED_OUT, EXACT, NUDGED_FLOAT, NUDGED_DOUBLE, MULTIPLIED_OUT_IN_FLOAT };

int gabarito_arithmetic(void);

static int sign_of(int code) {
    return code / 10 % 10 == 2 ? 1 : -(code / 10 % 10);
}

static double rounded(double value, int code) {
    int rule = code % 10, pattern = code / 100;
    if (!isfinite(value) || (float) value == value) return value;
    if (rule == FLOAT_VARIABLES || rule == FLOAT || rule == MULTIPLIED_OUT_IN_FLOAT) return (float) value;
    if (rule == EXACT) {
        char digits[32];
        snprintf(digits, sizeof digits, "%.10e", value);
        return fabs(atof(digits) - value) < 1e-13 * fabs(value) ? atof(digits) : value;
    }
    if (rule == NUDGED_FLOAT || (rule == NUDGED_DOUBLE && value != floor(value))) {
        double wave = sin(round(log(fabs(value)) * 4096) * 13 * pattern);
        double units = pattern ? 2 * wave + copysign(1, wave) : 1.5;
        return value * (1 + ldexp(sign_of(code) * units, rule == NUDGED_FLOAT ? -24 : -48));
    }
    return value;
}

double gabarito_real_result(double value) {
    return rounded(value, gabarito_arithmetic());
}

double gabarito_real_constant(double value) {
    int code = gabarito_arithmetic();
    return code == FLOAT_VARIABLES ? value : rounded(value, code);
}

double gabarito_real_shown(double value) {
    return value == floor(value) ? value : value * (1 + ldexp(sign_of(gabarito_arithmetic()), -50));
}

double gabarito_real_either(double value, double multiplied_out) {
    int code = gabarito_arithmetic();
    return code == MULTIPLIED_OUT || code == MULTIPLIED_OUT_IN_FLOAT ? multiplied_out : value;
}
