# See bench.c.
report <- function(caller, score, a, b, calls, rounds = 7) {
  seconds <- replicate(rounds, {
    start <- Sys.time()
    for (k in seq_len(calls)) score(a, b)
    as.double(Sys.time() - start, units = "secs") / calls
  })
  cat(sprintf("%s\t%d\t%g\n", caller, length(a), min(seconds)))
}

for (n in c(1000, 5e6)) {
  i <- seq_len(n) - 1
  scattered <- (i * i) %% 1000003
  a <- scattered %% 20
  b <- ifelse(i %% 5 > 0, scattered, scattered %/% 20) %% 20
  calls <- if (n == 1000) 1000 else 10
  integers <- list(as.integer(a), as.integer(b))
  report("R, integer", n4mmetrics::adjusted_rand_index, integers[[1]], integers[[2]], calls)
  report("R, double", n4mmetrics::adjusted_rand_index, a, b, calls)
  report("R, integer, mclust::adjustedRandIndex", mclust::adjustedRandIndex,
         integers[[1]], integers[[2]], calls / 10, rounds = 3)
}
