SIDES <- c("reference", "predicted")

# Reads, pairs and checks the arguments of every function. src/init.c takes the entries of the
# result by position. `by` is a named list of further columns, as read_column() gives them.
read_request <- function(reference, predicted, by, measures, weights, noise, drop, missing,
                         average, base, beta, align) {
  if (!is.character(measures)) refuse("`measures` must be names from measure_names()")
  if (!one_string(missing, "missing") %in% c("error", "drop", "noise")) {
    refuse("`missing` must be 'error', 'drop' or 'noise'")
  }
  columns <- list(
    reference = read_column(reference, "reference"), predicted = read_column(predicted, "predicted")
  )
  if (!is.null(weights)) columns$weights <- read_column(weights, "weights")
  values <- pair_items(c(columns, by), align, missing)
  if (!is.null(weights) && label_kind(values$weights, "weights") != "numeric") {
    refuse("`weights` must be whole numbers")
  }
  sides <- list(
    reference = encode(values$reference, "reference"), predicted = encode(values$predicted, "predicted")
  )
  sides <- with_role(with_role(sides, noise, "noise"), drop, "drop")
  if (missing != "error") sides <- lapply(sides, with_missing, missing)
  c(sides, list(
    weights = values[["weights"]], measures = measures, average = one_string(average, "average"),
    base = one_number(base, "base"), beta = one_number(beta, "beta"),
    allows_na = missing != "error", by = values[-seq_along(columns)]
  ))
}
