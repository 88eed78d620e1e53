# Whatever says which item is which is honoured or refused.
library(n4mmetrics)
source("helpers/refused.R")
a <- c(p = 1, q = 1, r = 2, s = 2)
shuffle <- c(1, 3, 2, 4)

with_names <- function(x) stats::setNames(x, names(a))
frame <- function(x) data.frame(label = x)
for (pair in c(
  lapply(list(a, with_names(factor(a)), with_names(as.character(a)), a > 1,
              with_names(bit64::as.integer64(a)), as.array(a)), function(x) list(x, x[shuffle])),
  list(
    list(cbind(a), rbind(a[shuffle])),
    list(a, frame(a)[shuffle, , drop = FALSE]),
    list(frame(unname(a)), frame(unname(a))[shuffle, , drop = FALSE])
  )
)) {
  score <- function(...) adjusted_rand_index(pair[[1]], pair[[2]], ...)
  refused(score(), "different names")
  stopifnot(score(align = "names") == 1, score(align = "position") == -0.5)
  stopifnot(adjusted_rand_index(pair[[1]], pair[[1]]) == 1)

  # An item that one side lacks is a missing label.
  fewer <- function(...) compare(pair[[1]], pair[[2]][-1], align = "names", ...)
  if (is.null(dim(pair[[2]]))) {
    refused(fewer(), "missing = 'drop'")
    stopifnot(fewer(missing = "drop")$n_dropped == 1, fewer(missing = "noise")$n == 4)
    stopifnot(fewer(missing = "noise")$scores[["pair_recall"]] == 0.5)
  }
}
stopifnot(adjusted_rand_index(a, unname(a)) == 1)

refused(compare(ts(unname(a), start = 1), ts(unname(a), start = 2)), "different names")
stopifnot(compare(ts(c(1, 1, 2, 2)), ts(c(1, 2, 2, 3), start = 2), align = "names",
                  missing = "drop")$scores[["adjusted_rand_index"]] == 1)
daily <- ts(rep(1:2, 500), start = 2000, frequency = 365.25)
later <- ts(daily[-(1:101)], start = time(daily)[102], frequency = 365.25)
stopifnot(compare(daily, later, align = "names", missing = "drop")$n == 899)

weights <- c(s = 1, r = 1, q = 1, p = 5)
refused(compare(a, a, weights = weights), "`reference` and `weights` have different names")
refused(compare(unname(a), a, weights = weights), "`predicted` and `weights` have different names")
stopifnot(compare(a, a, weights = weights, align = "names")$matching$count == c(6, 2))

refused(compare(c(p = 1, p = 2), c(p = 1, q = 2), align = "names"), "repeated or empty")
refused(compare(c(p = 1, 2), c(p = 1, 2), align = "names"), "repeated or empty")
refused(compare(c(p = 1), c(q = 1), align = "names", missing = "noise"), "share no")
refused(compare(a, a, align = "index"), "`align` must be")
refused(compare(data.frame(id = 1:4, label = a), a), "data frame of 2 columns")

# Following the advice in a refusal gives the right score.
advised <- function(x, reading) {
  message <- tryCatch(compare(x, x), n4mmetrics_error = conditionMessage)
  ways <- strsplit(sub(".* pass ", "", message), ", or ")[[1]]
  eval(str2lang(sub(" (for|if) .*", "", grep(reading, ways, value = TRUE))), list(x = x, k = 1))
}
x <- cbind(101:106, c(0, 0, 0, 1, 1, 1))
y <- cbind(101:106, c(0, 1, 2, 0, 1, 2))[c(2, 5, 1, 4, 3, 6), ]
stopifnot(adjusted_rand_index(advised(x, "ids"), advised(t(y), "ids"), align = "names") == -4 / 11)
regions <- matrix(c(1, 2, 3, 1, 1, 2), 6, 6)
colours <- array(rbind(c(255, 0, 0), c(0, 255, 0), c(255, 255, 0))[regions, ], c(6, 6, 3))
one_hot <- array(diag(3)[, regions], c(3, 6, 6))
stopifnot(adjusted_rand_index(advised(colours, "colours"), advised(regions, "image")) == 1)
stopifnot(adjusted_rand_index(advised(one_hot, "one-hot"), c(regions)) == 1)
