# Fails unless the call is refused with a message that fits the pattern.
refused <- function(call, pattern) {
  message <- tryCatch({ call; "no error" }, n4mmetrics_error = conditionMessage)
  if (!grepl(pattern, message)) stop(deparse(substitute(call)), ": ", message)
}
