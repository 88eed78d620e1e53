# The cases that every language passes. vectors.json is staged beside this file.
library(n4mmetrics)
vectors <- jsonlite::read_json("vectors.json")

# Simplified a value at a time, so that a list of several types stays one.
simplified <- function(x) {
  if (!is.list(x)) return(x)
  if (!is.null(names(x))) return(lapply(x, simplified))
  if (length(x) && is.list(x[[1]])) return(jsonlite::fromJSON(jsonlite::toJSON(x, auto_unbox = TRUE)))
  if (length(unique(vapply(x, is.character, NA))) > 1) x else unlist(x)
}

run <- function(f, case) {
  given <- simplified(c(case[c("reference", "predicted")], case$options))
  for (name in names(case$items)) names(given[[name]]) <- unlist(case$items[[name]])
  do.call(f, c(given, align = if (!is.null(case$items)) "names"))
}

check_case <- function(case) {
  result <- run(compare, case)
  for (name in names(case$scores)) {
    actual <- result$scores[[name]]
    expected <- case$scores[[name]]
    is_right <- if (is.null(expected)) is.nan(actual) else abs(actual - expected) <= vectors$tolerance
    if (!isTRUE(is_right)) stop(case$name, ": ", name, " is ", actual)
  }
  stopifnot(result$n == case$n, result$n_dropped == case$n_dropped)
  for (side in names(case$matching)) {
    expected <- unlist(case$matching[[side]])
    stopifnot(nrow(result$matching) == length(expected), result$matching[[side]] == expected)
  }
  for (name in c("adjusted_rand_index", "normalized_mutual_info", "clustering_accuracy")) {
    stopifnot(identical(run(name, case), result$scores[[name]]))
  }
}

stopifnot(setequal(measure_names(), names(vectors$cases[[1]]$scores)))
for (case in vectors$cases) check_case(case)
for (case in vectors$refused) {
  message <- tryCatch({ run(compare, case); "" }, n4mmetrics_error = conditionMessage)
  if (!grepl(case$says, message)) stop(case$name, ": ", message)
}
