refuse <- function(...) stop(errorCondition(paste0(...), class = "n4mmetrics_error"))

one_string <- function(x, name) {
  if (!is.character(x) || length(x) != 1) refuse("`", name, "` must be one string")
  x
}

one_number <- function(x, name) {
  if (!is.numeric(x) || length(x) != 1) refuse("`", name, "` must be one number")
  as.double(x)
}

# NA is looked for only after a failure, since that takes as long as the comparison.
explain_failure <- function(message, request) {
  for (side in request[SIDES]) {
    if (!request$allows_na && any(is.na(side$keys))) {
      refuse("`", side$name, "` holds NA; say what it means with missing = 'drop' or 'noise'")
    }
  }
  if (any(is.na(request$weights))) refuse("`weights` holds NA")
  refuse(message)
}
