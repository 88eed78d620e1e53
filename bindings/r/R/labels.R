# C counts numeric keys. Numbers, logicals and factor codes are their own, and are read in place.

is_integer64 <- function(x) inherits(x, "integer64")

# Labels of different kinds never equal each other.
label_kind <- function(x, name) {
  if (sum(dim(x) > 1) > 1) refuse("`", name, "` must be a vector, not a matrix or a data frame")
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

# The part of `noise` or `drop` that applies to one side.
labels_for_side <- function(option, role, side) {
  if (is.null(names(option)) && !is.list(option)) return(option)
  named <- names(option)
  if (length(named) != length(option) || anyDuplicated(named) ||
      !all(named %in% c("reference", "predicted"))) {
    refuse("the names of `", role, "` must be 'reference' or 'predicted'")
  }
  if (side %in% named) option[[side]]
}

# A list of vectors, since c() would not keep both integer64 keys and others.
marked_keys <- function(option, role, side, kind, levels) {
  labels <- labels_for_side(option, role, side)
  if (length(labels) == 0) return(list())
  if (any(is.na(labels))) refuse("`", role, "` holds NA; pass missing = '", role, "'")
  if (label_kind(labels, role) != kind) {
    refuse(
      "`", role, "` can never match the ", kind, " labels of `", side, "`; pass ", kind,
      " labels, or name a side, as in ", role, " = list(predicted = ...)"
    )
  }
  if (kind == "text") return(list(which(levels %in% as.character(labels))))
  if (!is_integer64(labels) && any(abs(labels) >= 2^53)) {
    refuse("`", role, "` holds a double of 2^53 or more, which is not exact; pass an integer64")
  }
  list(labels)
}

# The key of NA. Integer types have one, their lowest value; doubles are given an unused one.
with_na_key <- function(encoded) {
  keys <- encoded$keys
  if (is_integer64(keys)) {
    encoded$na_key <- bit64::NA_integer64_
  } else if (!is.double(keys)) {
    encoded$na_key <- NA_integer_
  } else if (anyNA(keys)) {
    marked <- unlist(lapply(c(encoded$noise, encoded$drop), as.double))
    encoded$na_key <- floor(max(0, keys[is.finite(keys)], marked)) + 1
    encoded$keys[is.na(keys)] <- encoded$na_key
  }
  encoded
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

encode_side <- function(x, side, noise, drop, missing) {
  kind <- label_kind(x, side)
  # A level that is NA, as from addNA(), is a missing label too.
  keys <- if (is.character(x) || (is.factor(x) && anyNA(levels(x)))) as_codes(x) else x
  levels <- attr(keys, "levels")
  encoded <- list(
    keys = keys,
    noise = marked_keys(noise, "noise", side, kind, levels),
    drop = marked_keys(drop, "drop", side, kind, levels),
    name = side,
    decode = decoder(x, levels)
  )
  if (missing != "error") {
    encoded <- with_na_key(encoded)
    encoded[[missing]]$na <- encoded$na_key
  }
  encoded
}
