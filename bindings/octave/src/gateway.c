/* Moves arrays in and out of a Call, using only the MEX API that Octave shares with MATLAB.
 *
 *   names = n4m_metrics.internal.gateway()
 *   result = n4m_metrics.internal.gateway(arguments in the order of the enum below)
 */
#include <stdio.h>
#include <string.h>

#include "mex.h"

#include "call.h"

/* MARKED is a cell array with a row per side, and the columns noise and drop. */
enum { REFERENCE, PREDICTED, WEIGHTS, MARKED, MEASURES, MATCHING, AVERAGE, BASE, BETA, ARGUMENTS };

/* Static, so that a call which the host abandons for lack of memory is closed by the next. */
static Call* call;

static void clean_up(void) {
    call_close(call);
    call = NULL;
}

static void fail(n4m_status_t status, const char* cause) {
    char message[512];
    (void)snprintf(message, sizeof message, "%s", cause);
    clean_up();
    mexErrMsgIdAndTxt(status == N4M_ERR_OUT_OF_MEMORY ? "n4m_metrics:outOfMemory"
                                                      : "n4m_metrics:invalidInput",
                      "%s", message);
}

static void require(bool holds, const char* message) {
    if (!holds) fail(N4M_ERR_INVALID_ARGUMENT, message);
}

static n4m_dtype_t dtype_of(const mxArray* x) {
    switch (x && !mxIsSparse(x) && !mxIsComplex(x) ? mxGetClassID(x) : mxUNKNOWN_CLASS) {
    case mxDOUBLE_CLASS: return N4M_DTYPE_F64;
    case mxSINGLE_CLASS: return N4M_DTYPE_F32;
    case mxLOGICAL_CLASS: return N4M_DTYPE_BOOL;
    case mxINT8_CLASS: return N4M_DTYPE_I8;
    case mxINT16_CLASS: return N4M_DTYPE_I16;
    case mxINT32_CLASS: return N4M_DTYPE_I32;
    case mxINT64_CLASS: return N4M_DTYPE_I64;
    case mxUINT8_CLASS: return N4M_DTYPE_U8;
    case mxUINT16_CLASS: return N4M_DTYPE_U16;
    case mxUINT32_CLASS: return N4M_DTYPE_U32;
    case mxUINT64_CLASS: return N4M_DTYPE_U64;
    default: require(false, "labels and weights must be real and not sparse");
    }
    return N4M_DTYPE_UNKNOWN;
}

/* The host frees the string when the MEX function returns. */
static const char* text(const mxArray* x) {
    require(x && mxIsChar(x), "measures, matching and average must be text");
    size_t size = 4 * mxGetNumberOfElements(x) + 1;
    char* string = mxCalloc(size, 1);
    mxGetString(x, string, (mwSize)size);
    return string;
}

static double number(const mxArray* x) {
    require(mxIsNumeric(x) && !mxIsComplex(x) && mxGetNumberOfElements(x) == 1,
            "base and beta must be one number each");
    return mxGetScalar(x);
}

static void set_inputs(const mxArray* in[]) {
    for (int input = REFERENCE; input <= WEIGHTS; input++) {
        n4m_dtype_t dtype = dtype_of(in[input]);
        if (input != WEIGHTS || !mxIsEmpty(in[input]))
            call_set_input(call, (CallInput)input, mxGetData(in[input]),
                           mxGetNumberOfElements(in[input]), dtype);
    }
    for (int i = 0; i < 4; i++) {
        const mxArray* keys = mxGetCell(in[MARKED], i);
        n4m_dtype_t dtype = dtype_of(keys);
        call_mark(call, (CallRole)(i / 2), (n4m_side_t)(i % 2), mxGetData(keys),
                  mxGetNumberOfElements(keys), dtype);
    }
}

static mxArray* scores(const mxArray* measures) {
    int32_t count = (int32_t)mxGetNumberOfElements(measures);
    const char** names = mxCalloc(count + 1, sizeof *names);
    for (int32_t i = 0; i < count; i++) names[i] = text(mxGetCell(measures, i));
    mxArray* values = mxCreateDoubleMatrix(count, 1, mxREAL);
    call_score(call, names, count, mxGetData(values));
    return values;
}

static mxArray* matched(const char* name, size_t pairs) {
    mxArray* column = mxCreateNumericMatrix((mwSize)pairs, 1, mxINT64_CLASS, mxREAL);
    if (pairs) memcpy(mxGetData(column), call_matched(call, name), pairs * sizeof(int64_t));
    return column;
}

static mxArray* compare(const mxArray* in[]) {
    call = call_open(NULL, NULL);
    if (!call) fail(N4M_ERR_OUT_OF_MEMORY, "out of memory");
    call_set_options(call, text(in[AVERAGE]), number(in[BASE]), number(in[BETA]));
    set_inputs(in);
    call_count(call);

    const char* names[] = {"reference", "predicted", "count", "n", "n_dropped", "scores"};
    mxArray* out = mxCreateStructMatrix(1, 1, 6, names);
    size_t pairs = call_match(call, text(in[MATCHING]));
    for (int i = 0; i < 3; i++) mxSetField(out, 0, names[i], matched(names[i], pairs));
    for (int i = 3; i < 5; i++)
        mxSetField(out, 0, names[i], mxCreateDoubleScalar(call_summary(call, names[i])));
    mxSetField(out, 0, "scores", scores(in[MEASURES]));
    if (call_error(call)) fail(call_status(call), call_error(call));
    clean_up();
    return out;
}

static mxArray* measure_names(void) {
    mxArray* names = mxCreateCellMatrix(n4m_measure_count(), 1);
    for (int32_t i = 0; i < n4m_measure_count(); i++)
        mxSetCell(names, i, mxCreateString(n4m_measure_name(i)));
    return names;
}

void mexFunction(int out_count, mxArray* out[], int in_count, const mxArray* in[]) {
    (void)out_count;
    mexAtExit(clean_up);
    clean_up();
    require(in_count == 0 || (in_count == ARGUMENTS && mxIsCell(in[MEASURES]) &&
                              mxIsCell(in[MARKED]) && mxGetNumberOfElements(in[MARKED]) == 4),
            "this function is private; call n4m_metrics.compare");
    out[0] = in_count ? compare(in) : measure_names();
}
