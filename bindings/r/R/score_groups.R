score_groups <- function(reference, predicted, by,
                         measures = c("adjusted_rand_index", "normalized_mutual_info"),
                         weights = NULL, noise = NULL, drop = NULL, missing = "error",
                         average = "geometric", base = exp(1), beta = 1, align = NULL,
                         undefined = NaN) {
  undefined <- one_number(undefined, "undefined")
  columns <- read_by(by)
  headings <- c(names(columns), "n", measures)
  if (anyDuplicated(headings)) {
    refuse(
      "the result would have two columns '", headings[anyDuplicated(headings)], "'; ",
      "name each measure once, and rename a column of `by` that has such a name"
    )
  }
  names(columns) <- rep("by", length(columns))
  request <- read_request(
    reference, predicted, columns, measures, weights, noise, drop, missing, average, base, beta, align
  )
  codes <- combined_codes(request$by, length(request$reference$keys))
  out <- .Call(C_score_groups, request, codes)
  if (is.character(out)) explain_failure(out, request)

  member <- integer(max(0, codes))
  member[codes] <- seq_along(codes)
  groups <- lapply(request$by, function(x) unname(x[member[out$group]]))
  scores <- lapply(out$scores, function(column) replace(column, is.nan(column), undefined))
  list2DF(stats::setNames(c(groups, list(out$n), scores), headings))
}

# The columns of `by`, under their names in the result.
read_by <- function(by) {
  if (inherits(by, "POSIXlt")) by <- as.POSIXct(by)
  if (!is.list(by)) return(list(group = read_column(by, "by")))
  if (length(by) == 0 || is.null(names(by)) || !all(nzchar(names(by)))) {
    refuse("`by` must be a vector, or a data frame or named list of vectors")
  }
  column <- function(i) read_column(if (is.data.frame(by)) by[i] else by[[i]], "by")
  stats::setNames(lapply(seq_along(by), column), names(by))
}

# Whole numbers this close together can be their own codes, which takes a third of hashing's time.
fills_its_range <- function(x) {
  if (length(x) == 0 || anyNA(x)) return(FALSE)
  ends <- as.double(c(min(x), max(x)))
  all(abs(ends) < 2^53) && ends[2] - ends[1] < length(x) && (!is.double(x) || all(x == trunc(x)))
}

# Integers from 1 that rise with the values. Groups are often dates or doses, which labels may not be.
group_codes <- function(x) {
  if (is.factor(x) && !anyNA(levels(x))) return(as.integer(x))
  if (is.factor(x) || is.character(x)) return(as.vector(as_codes(x)))
  if (is_integer64(x)) {
    loadNamespace("bit64")
    return(bit64::match.integer64(x, sort(unique(x[!is.na(x)]))))
  }
  if (!(is.logical(x) || is.integer(x) || is.double(x))) {
    refuse("`by` must hold numbers, logicals, text, factors or dates")
  }
  x <- as.vector(unclass(x))
  if (fills_its_range(x)) return(as.integer(x - min(x)) + 1L)
  values <- sort(unique(x))
  if (any(abs(values) >= 2^53 & is.finite(values))) {
    refuse("`by` holds a double of 2^53 or more, which is not exact; pass integer64 or text")
  }
  match(x, values)
}

# A code for each item, rising with the first column, then with the second, and so on.
combined_codes <- function(columns, size) {
  combined <- NULL
  for (x in columns) {
    if (length(x) != size) refuse("`by` has ", length(x), " entries, but `reference` has ", size)
    codes <- group_codes(x)
    if (anyNA(codes)) refuse("`by` holds NA; give those items a group, or leave them out")
    # Numbering again after each column keeps the products exact.
    combined <- if (is.null(combined)) codes else group_codes((combined - 1) * max(0, codes) + codes)
  }
  combined
}
