measure_names <- function() .Call(C_measure_names)

compare <- function(reference, predicted, measures = measure_names(), matching = "one_to_one",
                    weights = NULL, noise = NULL, drop = NULL, missing = "error",
                    average = "geometric", base = exp(1), beta = 1, align = NULL) {
  request <- read_request(
    reference, predicted, list(), measures, weights, noise, drop, missing, average, base, beta, align
  )
  out <- .Call(C_compare, request, one_string(matching, "matching"))
  if (is.character(out)) explain_failure(out, request)

  names(out$scores) <- measures
  pairs <- if (matching != "none") {
    list2DF(list(
      predicted = request$predicted$decode(out$predicted),
      reference = request$reference$decode(out$reference),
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
