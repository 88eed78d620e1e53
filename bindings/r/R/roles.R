# The options `noise`, `drop` and `missing`, as keys of each side.

# The option as a list of vectors of labels, each with its kind and the sides that it applies to.
read_role <- function(option, role) {
  as_parts <- function(labels, sides) {
    vectors <- if (is.list(labels)) labels else list(labels)
    lapply(vectors[lengths(vectors) > 0], function(labels) {
      list(labels = labels, kind = marked_kind(labels, role), sides = sides)
    })
  }
  named <- names(option)
  if (is.null(named)) return(as_parts(option, SIDES))
  if (anyDuplicated(named) || !all(named %in% SIDES)) {
    refuse("the names of `", role, "` must be 'reference' or 'predicted'")
  }
  do.call(c, lapply(named, function(side) as_parts(option[[side]], side)))
}

marked_kind <- function(labels, role) {
  kind <- label_kind(labels, role)
  if (any(is.na(labels))) refuse("`", role, "` holds NA; pass missing = '", role, "'")
  if (kind == "numeric" && !is_integer64(labels) && any(abs(labels) >= 2^53)) {
    refuse("`", role, "` holds a double of 2^53 or more, which is not exact; pass an integer64")
  }
  kind
}

as_number <- function(x) suppressWarnings(as.double(if (is.factor(x)) as.character(x) else x))

is_like <- function(a, b) (a$kind == "text") == (b$kind == "text")

# Whether the side holds one of the part's labels as another type, -1 as "-1" or the reverse,
# without having it among its `marked` keys.
holds_spelling <- function(side, part, marked) {
  spelled <- as_number(part$labels)
  if (side$kind == "logical") spelled <- c(spelled, as.logical(as.character(part$labels)))
  spelled <- spelled[!is.na(spelled)]
  if (length(spelled) == 0) return(FALSE)
  if (side$kind == "text") spelled <- which(as_number(side$levels) %in% spelled)
  unmarked <- setdiff(spelled, unlist(lapply(marked, as_number)))
  keys <- if (is.factor(side$keys)) unclass(side$keys) else side$keys
  length(unmarked) && any(as_number(keys) %in% unmarked)
}

refuse_on_side <- function(side, role, ...) {
  refuse(
    "`", role, "` ", ..., "; pass a list with the label in each side's type, or name a side, as in ",
    role, " = list(", side$name, " = ...)"
  )
}

# A list of vectors, since c() would not keep both integer64 keys and others.
marked_keys <- function(side, parts, role) {
  marked <- list()
  unlike <- list()
  for (part in parts) {
    if (!any(part$sides == side$name)) next
    if (part$kind == "logical" && side$kind != "logical") {
      refuse_on_side(side, role, "takes labels, and those of `", side$name, "` are not logical")
    }
    if (!is_like(part, side)) {
      unlike <- c(unlike, list(part))
    } else if (side$kind == "text") {
      marked <- c(marked, list(which(side$levels %in% as.character(part$labels))))
    } else {
      marked <- c(marked, list(part$labels))
    }
  }
  for (part in unlike) {
    if (holds_spelling(side, part, marked)) {
      refuse_on_side(
        side, role, "is ", part$kind, ", but `", side$name, "` holds it as a ", side$kind, " label"
      )
    }
  }
  marked
}

# A label that no side could hold is a mistake, unless it is given in the other form too.
require_possible <- function(part, parts, sides, role) {
  for (side in part$sides) if (is_like(part, sides[[side]])) return()
  others <- Filter(function(other) !is_like(other, part) && part$sides[1] %in% other$sides, parts)
  spelled <- unlist(lapply(others, function(other) as_number(other$labels)))
  if (!all(as_number(part$labels) %in% spelled[!is.na(spelled)])) {
    refuse(
      "`", role, "` is ", part$kind, ", and can never match a label of `",
      paste(part$sides, collapse = "` or `"), "`; pass labels of their type"
    )
  }
}

with_role <- function(sides, option, role) {
  if (is.null(option)) return(sides)
  parts <- read_role(option, role)
  for (side in SIDES) sides[[side]][[role]] <- marked_keys(sides[[side]], parts, role)
  for (part in parts) require_possible(part, parts, sides, role)
  sides
}

# Integer types have a key for NA, their lowest value; doubles are given an unused one.
with_missing <- function(side, role) {
  keys <- side$keys
  if (is_integer64(keys)) {
    side[[role]]$na <- bit64::NA_integer64_
  } else if (!is.double(keys)) {
    side[[role]]$na <- NA_integer_
  } else if (anyNA(keys)) {
    marked <- unlist(lapply(c(side$noise, side$drop), as.double))
    side[[role]]$na <- floor(max(0, keys[is.finite(keys)], marked)) + 1
    side$keys[is.na(keys)] <- side[[role]]$na
  }
  side
}
