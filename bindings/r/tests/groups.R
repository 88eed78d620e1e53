# Each row of score_groups() has the bits of compare() on that group alone.
library(n4mmetrics)
source("helpers/refused.R")
set.seed(1)
n <- 300
reference <- sample(c("x", "b", "a", "?", NA), n, replace = TRUE)
predicted <- sample(-1:4, n, replace = TRUE)
weights <- sample(0:3, n, replace = TRUE)
group <- sample(4, n, replace = TRUE)
options <- list(noise = -1, drop = "?", missing = "noise", average = "max", base = 2, beta = 2)
scored <- function(by) {
  do.call(score_groups, c(list(reference, predicted, by, measure_names(), weights), options))
}
check_row <- function(row, members) {
  given <- list(reference[members], predicted[members], weights = weights[members])
  alone <- do.call(compare, c(given, options))
  stopifnot(identical(unlist(row[measure_names()]), alone$scores), row$n == alone$n)
}

# Each is in rising order.
for (groups in list(
  c(-5L, 0L, 7L, 1000000L), c(-5L, 0L, 1L, 7L), c(-2, 0, 1, 9), c(0, 0.5, 1, 2), c(0.1, 0.25, 1, Inf),
  c("A", "B", "a", "b"),
  factor(c("z", "y", "b", "a"), c("z", "unused", "y", "b", "a")), as.Date("2020-01-01") + 0:3,
  as.POSIXct("2020-01-01", tz = "UTC") + 0:3 / 2,
  bit64::as.integer64(c("-5", "1", "9007199254740992", "9007199254740993"))
)) {
  table <- scored(groups[group])
  stopifnot(identical(table$group, groups), names(table) == c("group", "n", measure_names()))
  for (k in 1:4) check_row(table[k, ], group == k)
}

by <- data.frame(donor = c("q", "p")[group %% 2 + 1], treated = seq_len(n) %% 3 == 0)
table <- scored(by)
stopifnot(table$donor == c("p", "p", "q", "q"), table$treated == c(FALSE, TRUE, FALSE, TRUE))
for (k in 1:4) check_row(table[k, ], by$donor == table$donor[k] & by$treated == table$treated[k])
stopifnot(identical(scored(as.list(by)), table))

a <- c(p = 1, q = 1, r = 2, s = 2)
table <- score_groups(a, a, a, undefined = 1)
stopifnot(identical(table, data.frame(
  group = c(1, 2), n = c(2, 2), adjusted_rand_index = c(1, 1), normalized_mutual_info = c(1, 1)
)))
stopifnot(is.nan(score_groups(a, a, a)$adjusted_rand_index))
stopifnot(score_groups(a, a, a, drop = 1)$n == c(0, 2))
stopifnot(nrow(score_groups(integer(), integer(), character())) == 0)

shuffled <- a[c(1, 3, 2, 4)]
refused(score_groups(a, a, shuffled), "`reference` and `by` have different names")
refused(score_groups(a, a, data.frame(donor = shuffled)), "different names")
stopifnot(score_groups(a, a, shuffled, "entropy_reference", align = "names")$entropy_reference == 0)
refused(score_groups(a, a, a[-1], align = "names"), "`by` lacks the item 'p'")

for (by in list(c(1, NA), c(1L, NA), c("a", NA), addNA(factor(c("a", NA))), bit64::as.integer64(c(1, NA)))) {
  refused(score_groups(1:2, 1:2, by), "`by` holds NA")
}
refused(score_groups(1:2, 1:2, c(1, 2^53)), "not exact")
refused(score_groups(1:2, 1:2, 1), "`by` has 1 entries")
refused(score_groups(1:2, 1:2, list(1:2)), "named list")
refused(score_groups(1:2, 1:2, list(n = 1:2)), "two columns 'n'")
refused(score_groups(1:2, 1:2, 1:2, character()), "at least one")
refused(score_groups(1:2, 1:2, 1:2, "purty"), "purity")
refused(score_groups(c(1L, NA), 1:2, 1:2), "`reference` holds NA")
refused(score_groups(1:2, c(1, NA), 1:2), "`predicted` holds NA")
refused(score_groups(1:2, c(1, 2^53), 1:2), "rounded")
refused(score_groups(1:2, c(1, 0.5), 1:2), "predicted")
