# C counts numeric keys. Numbers, logicals and factor codes are their own, and are read in place.

is_integer64 <- function(x) inherits(x, "integer64")

# Labels of different kinds never equal each other.
label_kind <- function(x, name) {
  if (is.factor(x) || is.character(x)) return("text")
  if (is.logical(x)) return("logical")
  # Without bit64's methods, R would take the bits for those of a double.
  if (is_integer64(x)) loadNamespace("bit64")
  if (is_integer64(x) || (is.numeric(x) && !isS4(x))) return("numeric")
  refuse("`", name, "` must be integer, double, integer64, logical, factor or character")
}

# match() and unique() compare text across encodings. Sorted levels keep ties in the matching
# from depending on the order of the rows, or on the locale.
as_codes <- function(x) {
  levels <- unique(as.vector(x))
  levels <- levels[order(enc2utf8(levels), method = "radix", na.last = NA)]
  structure(match(x, levels), levels = levels)
}

# Turns the keys that C gives back into labels like those of x.
decoder <- function(x, levels) {
  function(keys) {
    if (is.factor(x)) return(factor(levels[keys], levels(x), ordered = is.ordered(x)))
    if (is.character(x)) return(levels[keys])
    if (is_integer64(x)) return(structure(keys, class = "integer64"))
    as.vector(keys, typeof(x))
  }
}

encode <- function(x, name) {
  kind <- label_kind(x, name)
  # A level that is NA, as from addNA(), is a missing label too.
  keys <- if (is.character(x) || (is.factor(x) && anyNA(levels(x)))) as_codes(x) else x
  levels <- attr(keys, "levels")
  list(
    keys = keys, noise = list(), drop = list(),
    name = name, kind = kind, levels = levels, decode = decoder(x, levels)
  )
}
