/* Moves R values in and out of a Call. R/compare.R has checked their types. */
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

#define R_NO_REMAP
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include "call.h"

/* The order of the list that compare() builds, and of those that encode_side() builds. */
enum { REFERENCE, PREDICTED, WEIGHTS, MEASURES, MATCHING, AVERAGE, BASE, BETA, ALLOWS_NA };
enum { KEYS, NOISE, DROP };

typedef struct {
    SEXP request;
    Call* call;
    SEXP unwinding; /* an interrupt, held back until the library has returned */
    bool is_interrupted;
    jmp_buf escape;
} State;

static SEXP check_interrupt(void* unused) {
    (void)unused;
    R_CheckUserInterrupt();
    return R_NilValue;
}

static void hold_back(void* state, Rboolean is_jumping) {
    if (is_jumping) longjmp(((State*)state)->escape, 1);
}

static int32_t should_stop(void* data) {
    State* state = data;
    if (setjmp(state->escape))
        state->is_interrupted = true;
    else if (!state->is_interrupted)
        R_UnwindProtect(check_interrupt, NULL, hold_back, state, state->unwinding);
    return state->is_interrupted;
}

static n4m_dtype_t dtype_of(SEXP x) {
    if (TYPEOF(x) != REALSXP) return N4M_DTYPE_I32;
    return Rf_inherits(x, "integer64") ? N4M_DTYPE_I64 : N4M_DTYPE_F64;
}

#define VECTOR(x) DATAPTR_RO(x), (size_t)XLENGTH(x), dtype_of(x)

static const char* text(SEXP strings, R_xlen_t i) {
    return Rf_translateChar(STRING_ELT(strings, i));
}

static void set_side(Call* call, n4m_side_t side, SEXP encoded, bool allows_na) {
    call_set_input(call, (CallInput)side, VECTOR(VECTOR_ELT(encoded, KEYS)));
    if (!allows_na) call_refuse_na(call, side);
    for (CallRole role = CALL_NOISE; role <= CALL_DROP; role++) {
        SEXP groups = VECTOR_ELT(encoded, NOISE + role);
        for (R_xlen_t i = 0; i < XLENGTH(groups); i++)
            call_mark(call, role, side, VECTOR(VECTOR_ELT(groups, i)));
    }
}

static SEXP scores(Call* call, SEXP measures) {
    int count = LENGTH(measures);
    const char** names = (const char**)R_alloc(count, sizeof *names);
    for (int i = 0; i < count; i++) names[i] = text(measures, i);
    SEXP values = PROTECT(Rf_allocVector(REALSXP, count));
    call_score(call, names, count, REAL(values));
    UNPROTECT(1);
    return values;
}

/* Doubles hold every key exactly, but for integer64, which keeps its bits in them. */
static SEXP doubles(const int64_t* values, size_t n, bool keeps_bits) {
    SEXP out = Rf_allocVector(REALSXP, (R_xlen_t)n);
    double* data = REAL(out);
    if (keeps_bits && n)
        memcpy(data, values, n * sizeof *values);
    else
        for (size_t i = 0; i < n; i++) data[i] = (double)values[i];
    return out;
}

static SEXP run(void* data) {
    State* state = data;
#define GIVEN(index) VECTOR_ELT(state->request, index)
    Call* call = state->call = call_open(should_stop, state);
    if (!call) return Rf_mkString("out of memory");
    call_set_options(call, text(GIVEN(AVERAGE), 0), Rf_asReal(GIVEN(BASE)), Rf_asReal(GIVEN(BETA)));
    for (int side = REFERENCE; side <= PREDICTED; side++)
        set_side(call, (n4m_side_t)side, GIVEN(side), Rf_asLogical(GIVEN(ALLOWS_NA)));
    if (!Rf_isNull(GIVEN(WEIGHTS))) call_set_input(call, CALL_WEIGHTS, VECTOR(GIVEN(WEIGHTS)));
    call_count(call);

    const char* names[] = {"reference", "predicted", "count", "scores", "n", "n_dropped", ""};
    SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
    size_t pairs = call_match(call, text(GIVEN(MATCHING), 0));
    for (int i = 0; i < 3; i++) {
        bool keeps_bits = i <= PREDICTED && dtype_of(VECTOR_ELT(GIVEN(i), KEYS)) == N4M_DTYPE_I64;
        SET_VECTOR_ELT(out, i, doubles(call_matched(call, names[i]), pairs, keeps_bits));
    }
    SET_VECTOR_ELT(out, 3, scores(call, GIVEN(MEASURES)));
    for (int i = 4; i < 6; i++) SET_VECTOR_ELT(out, i, Rf_ScalarReal(call_summary(call, names[i])));
    if (state->is_interrupted) R_ContinueUnwind(state->unwinding);
    UNPROTECT(1);
    return call_error(call) ? Rf_mkString(call_error(call)) : out;
}

static void clean_up(void* state) { call_close(((State*)state)->call); }

/* A list, or the message of a failure. */
static SEXP compare(SEXP request) {
    State state = {.request = request, .unwinding = PROTECT(R_MakeUnwindCont())};
    SEXP out = R_ExecWithCleanup(run, &state, clean_up, &state);
    UNPROTECT(1);
    return out;
}

static SEXP measure_names(void) {
    SEXP names = PROTECT(Rf_allocVector(STRSXP, n4m_measure_count()));
    for (int i = 0; i < LENGTH(names); i++)
        SET_STRING_ELT(names, i, Rf_mkChar(n4m_measure_name(i)));
    UNPROTECT(1);
    return names;
}

void R_init_n4mmetrics(DllInfo* dll) {
    static const R_CallMethodDef methods[] = {
        {"compare", (DL_FUNC)compare, 1}, {"measure_names", (DL_FUNC)measure_names, 0}, {0}};
    R_registerRoutines(dll, NULL, methods, NULL, NULL);
    R_useDynamicSymbols(dll, FALSE);
}
