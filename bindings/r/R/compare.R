measure_names <- function() .Call(C_measure_names)

compare <- function(reference, predicted, measures = measure_names(), matching = "one_to_one",
                    weights = NULL, noise = NULL, drop = NULL, missing = "error",
                    average = "geometric", base = exp(1), beta = 1) {
  if (!is.character(measures)) refuse("`measures` must be names from measure_names()")
  if (!is.null(weights) && label_kind(weights, "weights") != "numeric") {
    refuse("`weights` must be whole numbers")
  }
  if (!one_string(missing, "missing") %in% c("error", "drop", "noise")) {
    refuse("`missing` must be 'error', 'drop' or 'noise'")
  }
  sides <- list(
    encode_side(reference, "reference", noise, drop, missing),
    encode_side(predicted, "predicted", noise, drop, missing)
  )
  out <- .Call(C_compare, c(sides, list(
    weights, measures, one_string(matching, "matching"), one_string(average, "average"),
    one_number(base, "base"), one_number(beta, "beta"), missing != "error"
  )))
  if (is.character(out)) explain_failure(out, sides, weights, missing)

  names(out$scores) <- measures
  pairs <- if (matching != "none") {
    list2DF(list(
      predicted = sides[[2]]$decode(out$predicted),
      reference = sides[[1]]$decode(out$reference),
      count = out$count
    ))
  }
  list(scores = out$scores, matching = pairs, n = out$n, n_dropped = out$n_dropped)
}

one_score <- function(measure) {
  force(measure)
  function(reference, predicted, ...) {
    compare(reference, predicted, measures = measure, matching = "none", ...)$scores[[1]]
  }
}

adjusted_rand_index <- one_score("adjusted_rand_index")
normalized_mutual_info <- one_score("normalized_mutual_info")
clustering_accuracy <- one_score("clustering_accuracy")
