# Lining the arguments up, so that one position means one item.

# Each way in which an array of this shape may hold labels, with the call that extracts them.
shape_advice <- function(shape, name) {
  ways <- c(
    if (length(shape) == 2 && shape[2] == 2) "setNames(x[, 2], x[, 1]) for ids and labels",
    if (length(shape) == 2 && shape[1] == 2) "setNames(x[2, ], x[1, ]) for ids and labels",
    if (length(shape) == 3 && shape[3] %in% 3:4) "c(apply(x, 1:2, toString)) for colours",
    "c(apply(x, -k, which.max)) if it is one-hot along dimension k",
    "c(x) if each element is a label, as in a label image"
  )
  paste0(
    "`", name, "` must be a vector, not a matrix or array (", paste(shape, collapse = " x "),
    "); with x for it, pass ", paste(ways, collapse = ", or ")
  )
}

# What says which item is which; NULL if only the order does.
item_names <- function(x) {
  # A ts computes its times, whose last digits therefore depend on its start.
  if (inherits(x, "ts")) return(as.character(round(stats::time(x), 7)))
  if (inherits(x, "zoo")) return(as.character(stats::time(x)))
  if (is.null(dim(x))) names(x) else dimnames(x)[[which.max(dim(x))]]
}

read_column <- function(x, name) {
  if (is.null(attributes(x))) return(list(values = x, items = NULL))
  if (is.data.frame(x)) {
    if (length(x) != 1) {
      refuse(
        "`", name, "` is a data frame of ", length(x), " columns; pass one of them, or ",
        "setNames(x$label, x$id) to pair its rows by an id"
      )
    }
    return(list(values = read_column(x[[1]], name)$values, items = attr(x, "row.names")))
  }
  if (sum(dim(x) > 1) > 1) refuse(shape_advice(dim(x), name))
  list(values = x, items = item_names(x))
}

# Row names may be integers, which stand for their text.
same_items <- function(a, b) identical(a, b) || identical(as.character(a), as.character(b))

# The values of each column, in one order. `columns` is a named list of read_column()'s results,
# and starts with the two labelings.
pair_items <- function(columns, align, missing) {
  if (!is.null(align) && !one_string(align, "align") %in% c("names", "position")) {
    refuse("`align` must be 'names' or 'position'")
  }
  if (identical(align, "names")) return(pair_by_names(columns, missing))
  if (is.null(align)) require_same_items(columns)
  lapply(columns, `[[`, "values")
}

require_same_items <- function(columns) {
  first <- NULL
  for (i in seq_along(columns)) {
    if (is.null(columns[[i]]$items)) next
    if (is.null(first)) {
      first <- i
    } else if (!same_items(columns[[first]]$items, columns[[i]]$items)) {
      refuse(
        "`", names(columns)[first], "` and `", names(columns)[i], "` have different names; pass ",
        "align = 'names' to pair their items by name, or align = 'position' to go by order"
      )
    }
  }
}

distinct_items <- function(column, name) {
  if (is.null(column$items) && length(column$values)) {
    refuse("`", name, "` has no names, so align = 'names' cannot pair it; name its items too")
  }
  items <- as.character(column$items)
  if (anyNA(items) || !all(nzchar(items)) || anyDuplicated(items)) {
    refuse("`", name, "` has repeated or empty names, so align = 'names' cannot pair its items")
  }
  items
}

# An item that only one labeling has is NA in the other.
pair_by_names <- function(columns, missing) {
  items <- Map(distinct_items, columns, names(columns))
  every <- union(items[[1]], items[[2]])
  shared <- length(items[[1]]) + length(items[[2]]) - length(every)
  if (shared == 0 && length(every)) {
    refuse("`reference` and `predicted` share no item; give each the same name in both")
  }
  if (shared < length(every) && missing == "error") {
    refuse(
      "only one of `reference` and `predicted` has ", length(every) - shared, " of the items; ",
      "say what that means with missing = 'drop' or 'noise'"
    )
  }
  Map(function(column, own, name) {
    if (identical(every, own)) return(column$values)
    positions <- match(every, own)
    if (anyNA(positions) && !name %in% SIDES) {
      refuse("`", name, "` lacks the item '", every[is.na(positions)][1], "'")
    }
    # bit64 has the method that keeps the class.
    if (is_integer64(column$values)) loadNamespace("bit64")
    column$values[positions]
  }, columns, items, names(columns))
}
