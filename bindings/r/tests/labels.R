# R's own kinds of label are read rightly or refused.
library(n4mmetrics)
source("helpers/refused.R")
big <- bit64::as.integer64(c("9007199254740992", "9007199254740993", "-5"))

# Every type gives the same scores, and gets its own labels back.
groups <- c(1, 1, 1, 2, 2, 2)
other <- c(1, 1, 2, 2, 2, 3)
for (labels in list(
  c(-7L, 4L), c(-7, 2^40), c(FALSE, TRUE), c("NA", "b"), big[1:2],
  factor(c("x", "y"), c("unused", "y", "x")), ordered(c("low", "high"), c("low", "high"))
)) {
  result <- compare(labels[groups], other)
  stopifnot(identical(result$scores, compare(groups, other)$scores))
  stopifnot(identical(result$matching$reference, labels), result$matching$count == 2)
  stopifnot(compare(labels[groups], other, drop = list(reference = labels[2]))$n_dropped == 3)

  # A long vector has its labels checked in the table, a short one where it lies.
  for (times in c(1, 1000)) {
    holed <- rep(labels[groups], times)
    holed[1:2] <- NA
    others <- rep(other, times)
    refused(compare(holed, others), "`reference` holds NA")
    refused(compare(others, holed), "`predicted` holds NA")
    stand_in <- replace(rep(groups, times), 1:2, 0)
    stopifnot(
      identical(compare(holed, others, missing = "drop")$scores,
                compare(stand_in, others, drop = 0)$scores),
      identical(compare(holed, others, missing = "noise")$scores,
                compare(stand_in, others, noise = 0)$scores)
    )
  }
}
refused(compare(addNA(factor(c("a", NA))), 1:2), "holds NA")
stopifnot(compare(addNA(factor(c("a", NA))), 1:2, missing = "drop")$n == 1)
stopifnot(compare(c(0, NaN, 0), c(5, 5, 5), missing = "noise", drop = 1)$n == 3)
stopifnot(is.nan(adjusted_rand_index(integer(), character())))

# One word in two encodings is one label.
word <- c("caf\u00e9", iconv("caf\u00e9", "UTF-8", "latin1"), "tea", "tea")
stopifnot(adjusted_rand_index(word, c(1, 1, 2, 2)) == 1)
stopifnot(compare(word, word, drop = word[2])$n_dropped == 2)

# Ties do not depend on the order of the rows.
stopifnot(identical(compare(c("a", "b"), c(1, 1))$matching, compare(c("b", "a"), c(1, 1))$matching))

stopifnot(compare(groups, other, matching = "majority")$matching$reference == c(1, 2, 2))
stopifnot(compare(groups, other, drop = c(predicted = 1))$n_dropped == 2)
stopifnot(compare(groups, other, drop = list(predicted = c(1, 3)))$n_dropped == 3)
stopifnot(compare(1:2, 1:2, weights = bit64::as.integer64(c(3, 4)))$n == 7)

refused(compare(c(1, 2^53), 1:2), "rounded")
refused(compare(rep(1, 1000), rep(-2^53, 1000)), "rounded")
refused(compare(c(1, Inf), 1:2), "whole numbers")
refused(compare(c(1, Inf, NA), 1:3, missing = "drop"), "whole numbers")
refused(compare(big, big, drop = 2^53), "not exact")
refused(compare(1:2, factor(c(-1, 0)), noise = -1), "`predicted` holds it as a text label")
refused(compare(1:2, factor(c(1e5, 0)), noise = 100000), "`predicted` holds it as a text label")
refused(compare(big, letters[1:3], drop = "-5"), "`reference` holds it as a numeric label")
refused(compare(c(TRUE, FALSE), c("a", "b"), drop = "TRUE"), "holds it as a logical label")
stopifnot(compare(c(-1, 0), factor(c("a", "b"), c("a", "b", "-1")), drop = -1)$n == 1)
refused(compare(1:2, 1:2, noise = 0.5), "whole numbers")
refused(compare(1:2, 1:2, noise = NA), "missing = 'noise'")
refused(compare(1:2, 1:2, noise = list(1, predicted = 2)), "names of `noise`")
refused(compare(1:2, 1:2, drop = 1:70000), "too many")
refused(compare(1:2, 1:2, weights = factor(3:4)), "whole numbers")
refused(compare(1:2, 1:2, weights = c(1L, NA)), "`weights` holds NA")
refused(compare(diag(2), 1:4), "not a matrix")
refused(compare(list(1, 2), 1:2), "must be integer")
refused(compare(NULL, NULL), "must be integer")
refused(compare(1:2, 1:2, "purty"), "purity")
refused(compare(1:2, 1:2, matching = "greedy"), "one_to_one")
refused(compare(1:2, 1:2, missing = "keep"), "`missing` must be")
