# Turns lines of caller, items and seconds into a Markdown table. Each caller is set against the C
# call on the same type of label; WebAssembly has one thread, so JavaScript is set against one.
BEGIN { FS = "\t" }

!($1 in seen) { seen[$1]; callers[++count] = $1 }

{ seconds[$1, $2] = $3 }

END {
    print "| ARI, 20 clusters | 1,000 labels (µs) | 5M labels (ms) | 5M, times the C call |"
    print "|---|--:|--:|--:|"
    for (i = 1; i <= count; i++) {
        caller = callers[i]
        baseline = caller ~ /double/ ? "C, double" : "C, int32"
        if (caller ~ /JavaScript|one thread/) baseline = "C, int32, one thread"
        printf "| %s | %.1f | %.2f | %.1f |\n", caller, seconds[caller, 1000] * 1e6,
            seconds[caller, 5000000] * 1e3, seconds[caller, 5000000] / seconds[baseline, 5000000]
    }
}
