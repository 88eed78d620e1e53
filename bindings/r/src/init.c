/* Moves R values in and out of a Call. R/request.R has checked their types. */
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

#define R_NO_REMAP
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include "call.h"

/* The order of the list that read_request() builds, and of those that encode() builds. */
enum { REFERENCE, PREDICTED, WEIGHTS, MEASURES, AVERAGE, BASE, BETA, ALLOWS_NA };
enum { KEYS, NOISE, DROP };

/* What is particular to one function. `argument` is the one that follows the request. */
typedef SEXP (*Work)(Call* call, SEXP request, SEXP argument);

typedef struct {
    Work work;
    SEXP request, argument;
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

/* R frees the array when .Call returns. */
static const char** texts(SEXP strings) {
    const char** array = (const char**)R_alloc(LENGTH(strings), sizeof *array);
    for (int i = 0; i < LENGTH(strings); i++) array[i] = text(strings, i);
    return array;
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

#define GIVEN(index) VECTOR_ELT(request, index)

static SEXP score_whole(Call* call, SEXP request, SEXP matching) {
    call_count(call);
    const char* names[] = {"reference", "predicted", "count", "scores", "n", "n_dropped", ""};
    SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
    size_t pairs = call_match(call, text(matching, 0));
    for (int i = 0; i < 3; i++) {
        bool keeps_bits = i <= PREDICTED && dtype_of(VECTOR_ELT(GIVEN(i), KEYS)) == N4M_DTYPE_I64;
        SET_VECTOR_ELT(out, i, doubles(call_matched(call, names[i]), pairs, keeps_bits));
    }
    int count = LENGTH(GIVEN(MEASURES));
    SEXP scores = SET_VECTOR_ELT(out, 3, Rf_allocVector(REALSXP, count));
    call_score(call, texts(GIVEN(MEASURES)), count, REAL(scores));
    for (int i = 4; i < 6; i++) SET_VECTOR_ELT(out, i, Rf_ScalarReal(call_summary(call, names[i])));
    UNPROTECT(1);
    return out;
}

static SEXP score_each_group(Call* call, SEXP request, SEXP keys) {
    call_set_input(call, CALL_GROUPS, VECTOR(keys));
    int count = LENGTH(GIVEN(MEASURES));
    const char** measures = texts(GIVEN(MEASURES));
    size_t rows = call_score_groups(call, measures, count);

    const char* names[] = {"group", "n", "scores", ""};
    SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
    for (int i = 0; i < 2; i++)
        SET_VECTOR_ELT(out, i, doubles(call_groups(call, names[i]), rows, false));
    SEXP columns = SET_VECTOR_ELT(out, 2, Rf_allocVector(VECSXP, count));
    for (int i = 0; i < count; i++) {
        SEXP column = SET_VECTOR_ELT(columns, i, Rf_allocVector(REALSXP, (R_xlen_t)rows));
        const double* scores = call_group_scores(call, measures[i]);
        if (scores && rows) memcpy(REAL(column), scores, rows * sizeof *scores);
    }
    UNPROTECT(1);
    return out;
}

static SEXP open_and_work(void* data) {
    State* state = data;
    SEXP request = state->request;
    Call* call = state->call = call_open(should_stop, state);
    if (!call) return Rf_mkString("out of memory");
    call_set_options(call, text(GIVEN(AVERAGE), 0), Rf_asReal(GIVEN(BASE)), Rf_asReal(GIVEN(BETA)));
    for (int side = REFERENCE; side <= PREDICTED; side++)
        set_side(call, (n4m_side_t)side, GIVEN(side), Rf_asLogical(GIVEN(ALLOWS_NA)));
    if (!Rf_isNull(GIVEN(WEIGHTS))) call_set_input(call, CALL_WEIGHTS, VECTOR(GIVEN(WEIGHTS)));
    SEXP out = state->work(call, request, state->argument);
    if (state->is_interrupted) R_ContinueUnwind(state->unwinding);
    return call_error(call) ? Rf_mkString(call_error(call)) : out;
}

static void clean_up(void* state) { call_close(((State*)state)->call); }

/* A list, or the message of a failure. */
static SEXP run(Work work, SEXP request, SEXP argument) {
    State state = {work, request, argument, .unwinding = PROTECT(R_MakeUnwindCont())};
    SEXP out = R_ExecWithCleanup(open_and_work, &state, clean_up, &state);
    UNPROTECT(1);
    return out;
}

static SEXP compare(SEXP request, SEXP matching) { return run(score_whole, request, matching); }

static SEXP score_groups(SEXP request, SEXP keys) { return run(score_each_group, request, keys); }

static SEXP measure_names(void) {
    SEXP names = PROTECT(Rf_allocVector(STRSXP, n4m_measure_count()));
    for (int i = 0; i < LENGTH(names); i++)
        SET_STRING_ELT(names, i, Rf_mkChar(n4m_measure_name(i)));
    UNPROTECT(1);
    return names;
}

void R_init_n4mmetrics(DllInfo* dll) {
    static const R_CallMethodDef methods[] = {{"compare", (DL_FUNC)compare, 2},
                                              {"score_groups", (DL_FUNC)score_groups, 2},
                                              {"measure_names", (DL_FUNC)measure_names, 0},
                                              {0}};
    R_registerRoutines(dll, NULL, methods, NULL, NULL);
    R_useDynamicSymbols(dll, FALSE);
}
